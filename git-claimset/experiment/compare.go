package experiment

import (
	"fmt"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/compare"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/internal/runtable"
	"claimset/git-claimset/internal/stats"
	"claimset/git-claimset/record"
)

type (
	// A Contrast asks for the mean under one value of a condition, minus the mean under another.
	Contrast = compare.Contrast
	// A Difference is the comparison of one variable under one set of other conditions.
	Difference = compare.Difference
	// A Comparison is the outcome of some contrasts.
	Comparison = compare.Comparison
	// A Summary has the mean and the standard deviation of a sample.
	Summary = stats.Summary
)

// Summarise describes a sample, which must not be empty.
func Summarise(sample []float64) Summary { return stats.Summarise(sample) }

// ParseContrasts reads each NAME=ARM:COMPARATOR. An arm with a colon is in double quotes.
func ParseContrasts(texts []string, unit string) ([]Contrast, error) {
	return compare.ParseContrasts(texts, unit)
}

// Compare works out each contrast for every variable. A difference with fewer
// than minUnits units gets no interval.
func Compare(contrasts []Contrast, observations []event.Observation, minUnits int) *Comparison {
	return compare.Compare(contrasts, observations, minUnits)
}

// runKey is the condition that stands for the run which a result comes from.
const runKey = "run"

// A Review is a comparison made afterwards, from recorded runs. It is always
// exploratory, since the runs were chosen with their results known.
type Review struct {
	Label    event.Label `json:"label"`
	Runs     []event.ID  `json:"runs"`
	Imported []event.ID  `json:"imported"`
	*Comparison
}

// CompareRuns compares the results of runs, which r must hold. A result also has
// as conditions its run's seed and parameters, where the runs differ in them.
func CompareRuns(r *record.Record, ids []event.ID, contrasts []Contrast) Review {
	review := Review{Label: event.Exploratory, Runs: ids}
	var remarks []string
	settings := make([]canon.Object, len(ids))
	for i, id := range ids {
		settings[i] = convention.UserParameters(record.Body[event.Run](r, id))
	}
	var observations []event.Observation
	for i, id := range ids {
		run := record.Body[event.Run](r, id)
		if run.Imported() {
			review.Imported = append(review.Imported, id)
		}
		if run.ExitStatus != event.Success {
			remarks = append(remarks, fmt.Sprintf("%s ended as %s", id, run.ExitStatus))
		}
		candidates, complete := r.Candidates([]*event.Event{r.Get(id)})
		if !complete {
			remarks = append(remarks, fmt.Sprintf("results of %s are withheld or absent", id))
		} else if len(candidates) == 0 {
			remarks = append(remarks, fmt.Sprintf("%s has no results", id))
		}
		added := extraConditions(id, settings[i], settings, contrasts)
		for _, argument := range runtable.Arguments(run.Command) { // as in the table of runs
			asked := func(c Contrast) bool { return c.Factor == argument.Key || c.Unit == argument.Key }
			if slices.ContainsFunc(contrasts, asked) && added.Get(argument.Key) == "" {
				added.Set(argument.Key, argument.Value)
			}
		}
		for _, c := range candidates {
			o, conditions := *c.Observation, c.Conditions.Object()
			for _, e := range added {
				if conditions.Get(e.Key) == "" {
					conditions.Set(e.Key, e.Value)
				}
			}
			o.Conditions = canon.Marshal(conditions)
			observations = append(observations, o)
		}
	}
	review.Comparison = Compare(contrasts, observations, 0)
	review.Remarks = append(remarks, review.Remarks...)
	return review
}

// extraConditions returns the settings of one run that become conditions of its results.
func extraConditions(id event.ID, own canon.Object, all []canon.Object, contrasts []Contrast) (conditions canon.Object) {
	var asked []string
	for _, c := range contrasts {
		asked = append(asked, c.Factor, c.Unit)
	}
	byRun := slices.Contains(asked, runKey)
	if byRun {
		conditions.Set(runKey, canon.Text(string(id)))
	}
	// Runs that are the arms differ on purpose, and runs that are the units differ in their seeds.
	areArms := slices.ContainsFunc(contrasts, func(c Contrast) bool { return c.Factor == runKey })
	for _, e := range own {
		differs := slices.ContainsFunc(all, func(other canon.Object) bool { return !canon.Equal(other.Get(e.Key), e.Value) })
		if slices.Contains(asked, e.Key) || differs && !areArms && (!byRun || e.Key != "seed") {
			conditions.Set(e.Key, e.Value)
		}
	}
	return conditions
}

// Lines returns the review as text.
func (r Review) Lines() []string {
	heading := fmt.Sprintf("%s comparison of %s; nothing is recorded", r.Label, event.Join(r.Runs, ", "))
	if len(r.Imported) > 0 {
		heading += "; imported: " + event.Join(r.Imported, ", ")
	}
	return append([]string{heading}, r.Comparison.Lines()...)
}
