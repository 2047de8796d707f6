package export

import (
	"iter"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
)

// all yields each result entry and each filled cell, with its place.
func (o Observations) all() iter.Seq2[string, *event.Observation] {
	return func(yield func(string, *event.Observation) bool) {
		for i, r := range o.Results {
			if !yield(r.ID, &o.Results[i].Observation) {
				return
			}
		}
		for _, t := range o.Tables {
			for _, row := range t.Rows {
				for j, value := range row.Values[:min(len(row.Values), len(t.Columns))] {
					if !value.IsNull() && !yield(t.ID+"."+row.ID, t.cell(row, j)) {
						return
					}
				}
			}
		}
	}
}

func (t *Table) cell(row Row, j int) *event.Observation {
	column := t.Columns[j]
	conditions := slices.Concat(t.Conditions, column.Conditions)
	for i, value := range row.Label[:min(len(row.Label), len(t.RowLabels))] {
		conditions.Set(t.RowLabels[i], value)
	}
	return &event.Observation{
		Named: event.Named{Variable: column.Variable}, Value: row.Values[j], Statistic: column.Statistic, Conditions: canon.Marshal(conditions),
	}
}

// bind binds quantities as a reader of the claimset does (rule 91).
func bind(quantities canon.Map[event.Quantity], evidence ...Observations) []decision.Binding {
	candidates := make([][]decision.Candidate, len(quantities))
	for _, e := range evidence {
		for place, o := range e.all() {
			for i, q := range quantities {
				if run := decision.RunPosition(q.Value); e.mayBeOfRun(o, run) && decision.HasStatistic(o, q.Value.Statistic) {
					candidates[i] = append(candidates[i], decision.Candidate{ID: event.ID(place), Run: run, Observation: o})
				}
			}
		}
	}
	var bindings []decision.Binding
	for i := range quantities {
		bindings = append(bindings, decision.Bind(quantities[i:i+1], candidates[i])...)
	}
	return bindings
}

// mayBeOfRun reports whether nothing says that one is not of the k-th run. A k
// of 0 stands for any run.
func (o Observations) mayBeOfRun(one *event.Observation, k int) bool {
	if k == 0 {
		return true
	}
	run := one.Conditions.Get(runKey)
	return run == "" || 0 < k && k <= len(o.LabRuns) && run.String() == string(o.LabRuns[k-1])
}

// A recomputation is a computed test, decided from the claimset alone.
type recomputation struct {
	bindings []decision.Binding
	outcome  event.Standing
	problems []string
}

// recompute applies a finding's test to the evidence that supports it (rule 92).
// It reports false unless the test is computed.
func (f *Finding) recompute(evidence map[string]Observations) (recomputation, bool) {
	t := f.Test
	if t == nil || t.Verdict != computed {
		return recomputation{}, false
	}
	var ids []string
	var cited []Observations
	for _, s := range f.Support {
		if !slices.Contains(ids, s.Evidence) {
			ids, cited = append(ids, s.Evidence), append(cited, evidence[s.Evidence])
		}
	}
	r := recomputation{bindings: bind(t.Quantities, cited...)}
	r.outcome, r.problems = decision.Rule{Parameters: t.Parameters, Supported: t.Supported, NotSupported: t.NotSupported}.Decide(r.bindings)
	return r, true
}

// observations returns those of each piece of evidence, by its ID.
func (d *Draft) observations() map[string]Observations {
	byID := map[string]Observations{}
	for _, e := range d.Evidence {
		byID[e.ID] = e.Observations
	}
	return byID
}
