package experiment

import (
	"cmp"
	"fmt"
	"slices"

	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/compare"
	"claimset/git-claimset/internal/power"
	"claimset/git-claimset/internal/sweep"
	"claimset/git-claimset/record"
)

type (
	// A SizeQuestion describes a t-test whose number of units is wanted.
	SizeQuestion = power.Question
	// A Size is the number of units that a test needs.
	Size = power.Answer
)

// SizeFromPilot answers a question with the standard deviation of a variable in a
// run. The arms are those that o compares, or else those that the run compared.
func SizeFromPilot(r *record.Record, run event.ID, of event.Quantity, o Options, q SizeQuestion) (Size, error) {
	results, err := pilotResults(r, r.Get(run), o)
	if err != nil {
		return Size{}, err
	}
	pilot, compared, err := results.Noisiest(of)
	switch {
	case err != nil:
		return Size{}, err
	case compared && q.Paired && !pilot.Paired:
		return Size{}, fmt.Errorf("the arms of %s share no units, so it says nothing of a paired test", run)
	case pilot.SD == 0:
		return Size{}, fmt.Errorf("%q does not vary in %s, so it gives no standard deviation", pilot.Result, run)
	}
	q.SD, q.Paired = pilot.SD, q.Paired || pilot.Paired
	size, err := q.Answer()
	size.Pilot = &pilot
	return size, err
}

func pilotResults(r *record.Record, run *event.Event, o Options) (power.Results, error) {
	results := power.Results{Run: run.ID}
	recorded, err := OptionsOf(event.As[event.Run](run))
	if err != nil {
		return results, err
	}
	if len(o.Compare) == 0 {
		o.Compare, o.Unit = recorded.Compare, cmp.Or(o.Unit, recorded.Unit)
	}
	contrasts, err := ParseContrasts(o.Compare, o.Unit)
	if err != nil {
		return results, err
	}
	candidates, complete := r.Candidates([]*event.Event{run})
	if !complete {
		return results, fmt.Errorf("results of %s are withheld or absent", run.ID)
	}
	for _, c := range candidates {
		results.Observations = append(results.Observations, *c.Observation)
	}
	results.Differences = compare.Compare(contrasts, results.Observations, 0).Differences
	return results, nil
}

// Forecast warns if the latest pilot of a plan says that its test will probably be
// inconclusive. A pilot is a recent exploratory run that has all that the rule
// reads. The options are those of the plan's command, if it has one.
func Forecast(r *record.Record, plan *event.Plan, o Options) (warnings []string) {
	if plan.Decision == nil || plan.RunsNeeded() > 1 {
		return nil
	}
	rule := decision.RuleFor(plan.Decision, "")
	if rule.Intervals() == nil {
		return nil
	}
	units := cmp.Or(o.Units(), unitsNeeded(plan))
	const recent = 20
	runs := r.All(event.TypeRun)
	for _, e := range slices.Backward(runs[max(0, len(runs)-recent):]) {
		if run := event.As[event.Run](e); run == nil || run.Label != event.Exploratory {
			continue
		}
		results, err := pilotResults(r, e, o)
		if err != nil {
			continue // a run that cannot be read is no pilot
		}
		if warning, applies := power.Forecast(rule, results, units); warning != "" {
			return []string{warning}
		} else if applies {
			break
		}
	}
	return nil
}

// Units returns how many values the sweep gives its unit, or 0 if it gives none or is not valid.
func (o Options) Units() int {
	if grid, err := sweep.ParseGrid(o.Each); err == nil && grid.Axis(o.Unit) != nil {
		return len(grid.Axis(o.Unit).Values)
	}
	return 0
}
