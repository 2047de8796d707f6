// Package manuscript writes a record's numbers and tables in the forms that papers
// include: LaTeX, Markdown, Quarto variables, JSON and CSV.
package manuscript

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/record"
)

// A Result is one result of a run.
type Result struct {
	ID, Run event.ID
	*event.Observation
	// Settings are its conditions, with the parameters and the seed of its run.
	Settings canon.Object
}

// ResultsOf returns the results of a run that are not withheld.
func ResultsOf(r *record.Record, run *event.Event) []Result {
	var ofRun canon.Object
	if body := event.As[event.Run](run); body != nil {
		ofRun = slices.DeleteFunc(slices.Clone(body.Parameters), func(p canon.Entry[canon.Value]) bool {
			return p.Value.Kind() == canon.KindObject || strings.HasPrefix(string(p.Value), "[")
		})
		if len(body.Seeds) == 1 {
			ofRun.Set("seed", body.Seeds[0])
		}
	}
	candidates, _ := r.Candidates([]*event.Event{run})
	results := make([]Result, len(candidates))
	for i, c := range candidates {
		results[i] = Result{ID: c.ID, Run: run.ID, Observation: c.Observation, Settings: slices.Clone(ofRun)}
		for key, value := range c.Conditions.Members() {
			results[i].Settings.Set(key, value)
		}
	}
	return results
}

// Has reports whether the result has each of the settings. They compare as numbers
// if both are numbers, and otherwise as text.
func (r Result) Has(settings canon.Object) bool {
	return !slices.ContainsFunc(settings, func(wanted canon.Entry[canon.Value]) bool {
		value := r.Settings.Get(wanted.Key)
		return value == "" || value.String() != wanted.Value.String() && !canon.Equal(value, canon.Guess(wanted.Value.String()))
	})
}

// Faults says, for each run whose numbers a paper should not rest on, why not.
func Faults(r *record.Record) map[event.ID]string {
	faults := map[event.ID]string{}
	for _, e := range r.All(event.TypeRun) {
		if run := event.As[event.Run](e); run != nil && run.ExitStatus != event.Success {
			faults[e.ID] = "whose exit status is " + string(run.ExitStatus)
		}
	}
	for _, void := range r.Voidings() {
		if t := r.Test(void.Plan); t != nil {
			for _, run := range t.Runs {
				faults[run.ID] = fmt.Sprintf("whose plan %s is void", t.ID())
			}
		}
	}
	for run := range r.Retractions() {
		faults[run] = "which was retracted"
	}
	return faults
}

// values returns the numbers that results hold.
func values(results []Result) (xs []float64) {
	for _, r := range results {
		if x, ok := r.Value.Float(); ok {
			xs = append(xs, x)
		}
	}
	return xs
}

// varying returns the settings in which results differ. If they come from several
// runs and differ in nothing else, that is "run".
func varying(results []Result) (keys []string) {
	for _, r := range results {
		for _, s := range slices.Concat(r.Settings, results[0].Settings) {
			if !slices.Contains(keys, s.Key) && !canon.Equal(r.Settings.Get(s.Key), results[0].Settings.Get(s.Key)) {
				keys = append(keys, s.Key)
			}
		}
	}
	if len(keys) == 0 && slices.ContainsFunc(results, func(r Result) bool { return r.Run != results[0].Run }) {
		return []string{"run"}
	}
	return keys
}

// MeanInterval returns the 95% interval of the mean of at least two values, from Student's t.
func MeanInterval(xs []float64) (lower, upper float64) {
	return experiment.Summarise(xs).Interval(decision.DefaultLevel)
}

// Median returns the median of at least one value.
func Median(xs []float64) float64 {
	xs = slices.Sorted(slices.Values(xs))
	return (xs[(len(xs)-1)/2] + xs[len(xs)/2]) / 2
}

// interval returns the ends of the result's own interval, if it has one.
func (r Result) interval() (lower, upper float64, ok bool) {
	lower, hasLower := r.Interval.Get("lower").Float()
	upper, hasUpper := r.Interval.Get("upper").Float()
	return lower, upper, hasLower && hasUpper
}

// Level returns the confidence level of the result's interval, or 0 if none was recorded.
func (r Result) Level() float64 {
	level, _ := r.Interval.Get("level").Float()
	return level
}

// findRun returns the run that the user named.
func findRun(r *record.Record, id event.ID) (*event.Event, error) {
	if e := r.Get(id); event.As[event.Run](e) != nil {
		return e, nil
	}
	return nil, fmt.Errorf("%s is not a run that can be read in this record", id)
}
