// Package collect gathers a run's results from the files that its command wrote,
// or that a user imports, and keeps copies of those files.
package collect

import (
	"fmt"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/condition"
)

// Results holds the results of a run as they come in.
type Results struct {
	Observations []event.Observation
	OldRows      []string // the files whose first results were there before the command
	entries      []byte   // the same as JSON, without the list's brackets
	measures     []string // those of Options.Measures that some file had
}

// Add appends results.
func (r *Results) Add(observations ...event.Observation) {
	for _, o := range observations {
		if len(r.entries) > 0 {
			r.entries = append(r.entries, ",\n "...)
		}
		r.Observations, r.entries = append(r.Observations, o), append(r.entries, canon.Marshal(&o)...)
	}
}

// JSON returns the content of the run's results file.
func (r *Results) JSON() []byte { return slices.Concat([]byte("["), r.entries, []byte("]\n")) }

// AddFile adds the numbers read from a file, each with the conditions of the
// sweep's cell that wrote it. It returns warnings about the file.
func (r *Results) AddFile(name string, numbers *datafile.Numbers, cell canon.Object) (warnings []string) {
	r.measures = append(r.measures, numbers.Measures...)
	for _, o := range withIntervals(numbers.Observations) {
		conditions := o.Conditions.Object()
		for _, e := range cell {
			if written := conditions.Get(e.Key); written != "" && condition.Key(written) != condition.Key(e.Value) {
				warnings = append(warnings, fmt.Sprintf("it has %s=%q, and is recorded with the cell's %s", e.Key, written.String(), e.Value))
			}
			conditions.Set(e.Key, e.Value)
		}
		if len(cell) > 0 {
			o.Conditions = canon.Marshal(conditions)
		}
		r.Add(o)
	}
	slices.Sort(warnings)
	warnings = append(slices.Compact(warnings), numbers.Remarks...)
	for i, warning := range warnings {
		warnings[i] = fmt.Sprintf("%q: %s", name, warning)
	}
	return warnings
}

// MissingLabels returns the labels that no result has as a condition.
func (r *Results) MissingLabels(labels []string) []string {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool {
		return slices.ContainsFunc(r.Observations, func(o event.Observation) bool { return o.Conditions.Get(label) != "" })
	})
}

// MissingMeasures returns the measures that no file has as a column.
func (r *Results) MissingMeasures(measures []string) []string {
	return slices.DeleteFunc(slices.Clone(measures), func(name string) bool { return slices.Contains(r.measures, name) })
}

// CheckDuplicates returns a warning if two results have the same name and
// conditions, since no plan could read either.
func (r *Results) CheckDuplicates() (warnings []string) {
	seen := map[string]bool{}
	for _, o := range r.Observations {
		key := o.Name() + string(o.Conditions) + string(o.Statistic)
		if seen[key] {
			return []string{fmt.Sprintf("several results are called %q; --label names a column of numbers that tells rows apart", o.Label())}
		}
		seen[key] = true
	}
	return nil
}
