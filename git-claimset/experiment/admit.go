package experiment

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/compare"
	"claimset/git-claimset/internal/sweep"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

// paramMinUnits is the parameter of a plan's rule that says how many units it needs.
const paramMinUnits = "min_units"

// checkPlan refuses a run that would waste its plan's one attempt, and
// returns how many units the plan needs.
func (x *Experiment) checkPlan(view *record.Record, run *event.Run) (minUnits int, err error) {
	test := view.Test(run.Plan)
	if test == nil {
		return 0, nil
	}
	if err := x.CheckPrograms(run.Command[0]); err != nil {
		return 0, err
	}
	if run.Label != event.Confirmatory || test.Decided() || test.Plan.Decision == nil {
		return 0, nil
	}
	return unitsNeeded(test.Plan), x.canDecide(test.Plan, string(run.Plan), len(test.Runs)+1)
}

// CanDecide refuses options with which the first run of a new plan could not decide it.
func (x *Experiment) CanDecide(plan *event.Plan) error {
	if plan.Decision == nil {
		return nil
	}
	return x.canDecide(plan, "the plan", 1)
}

// canDecide checks the options against the plan's rule. Position says which of the
// plan's deciding runs this is, from 1.
func (x *Experiment) canDecide(plan *event.Plan, name string, position int) error {
	refuse := func(format string, args ...any) *rules.Violation {
		return rules.Refuse(rules.L15, "%s; nothing was recorded, and no attempt is spent", fmt.Sprintf(format, args...))
	}
	if units, known := x.units(); known && units < unitsNeeded(plan) {
		return refuse("%s needs at least %d units, and the sweep gives %d", name, unitsNeeded(plan), units).Try("give --each more values")
	}
	for _, q := range plan.Decision.Quantities {
		if plan.RunsNeeded() > 1 && decision.RunPosition(q.Value) != position {
			continue // another run may give it
		}
		if why, hint := x.whyNoResult(decision.Variable(q.Key, q.Value), q.Value); why != "" {
			return refuse("%s reads %s, but %s", name, decision.Describe(q.Key, q.Value), why).Try("%s", hint)
		}
	}
	return nil
}

// unitsNeeded returns how many units a plan asks for, or 0.
func unitsNeeded(plan *event.Plan) int {
	if plan.Decision == nil {
		return 0
	}
	needed, _ := plan.Decision.Parameters.Get(paramMinUnits).Float()
	return int(needed)
}

// CheckPrograms checks that every cell's program can be started.
func (x *Experiment) CheckPrograms(program string) error {
	checked := map[string]bool{}
	for n := range x.grid.Size() {
		if filled := x.grid.Cell(n).Fill(program); !checked[filled] {
			if err := runner.Startable(filled); err != nil {
				return err
			}
			checked[filled] = true
		}
	}
	return nil
}

// units returns the most units that the sweep can give, unless they come from
// the command's results.
func (x *Experiment) units() (n int, known bool) {
	if a := x.grid.Axis(x.options.Unit); a != nil {
		return len(a.Values), true
	}
	return x.grid.Size(), len(x.grid) > 0 && x.options.Unit == ""
}

// whyNoResult says why the cells would not give exactly one result for a
// quantity, and what to do about it. It returns "" if it sees no obstacle.
func (x *Experiment) whyNoResult(variable string, q event.Quantity) (why, hint string) {
	axes := x.grid
	hint = "change --each, or correct the plan so that its quantity names one cell"
	derived := compare.IsDerived(variable)
	if variable == decision.TooNarrow { // one for the whole run
		return "", ""
	} else if compare.DescribesArm(variable) {
		axes = slices.DeleteFunc(slices.Clone(axes), func(a *sweep.Axis) bool { return a.Name == x.options.Unit })
	} else if derived && len(x.contrasts) == 0 {
		hint = "add --compare NAME=ARM:COMPARATOR and --unit NAME"
	} else if derived {
		matching := slices.DeleteFunc(slices.Clone(x.contrasts), func(c Contrast) bool { return !canMatch(c, q) })
		units, known := x.units()
		switch {
		case len(matching) == 0:
			return "no --compare gives those conditions", "give --compare the plan's arm and then its comparator; a comparator is text, even if it is a number"
		case len(matching) > 1:
			return "each --compare gives one, and exactly one result must match", "leave out the other comparisons, or name the arm in the plan's quantity"
		case known && units < compare.MinUnits && (strings.HasPrefix(q.Field, "interval") || strings.HasPrefix(q.Field, "uncertainty")):
			return fmt.Sprintf("an interval needs %d units, and the sweep gives %d", compare.MinUnits, units), "give --each more values"
		}
		axes = slices.DeleteFunc(slices.Clone(axes), func(a *sweep.Axis) bool { return a.Name == matching[0].Factor || a.Name == matching[0].Unit })
	}
	for _, a := range axes {
		wanted, named := q.Conditions.Lookup(a.Name)
		if named && !slices.ContainsFunc(a.Values, func(word string) bool { return canon.Equal(canon.AsTyped(word), wanted) }) {
			return fmt.Sprintf("the sweep has only %s", a), hint
		} else if !named && len(a.Values) > 1 {
			return fmt.Sprintf("the sweep gives one for each %s, and exactly one result must match", a.Name), hint
		}
	}
	return "", ""
}

// canMatch reports whether the contrast's results can have a quantity's conditions.
func canMatch(c Contrast, q event.Quantity) bool {
	for _, own := range c.Conditions() {
		if wanted, named := q.Conditions.Lookup(own.Key); named && !canon.Equal(wanted, own.Value) {
			return false
		}
	}
	return q.Conditions.Get(c.Unit) == ""
}
