package evidence

import (
	"iter"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
)

// all yields each result entry and each filled cell, with its ID, such as R2 or T1.r3.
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

// Bind finds the results that quantities refer to, as a reader of the claimset does (rule 91).
func Bind(quantities canon.Map[event.Quantity], evidence ...Observations) []decision.Binding {
	candidates := make([][]decision.Candidate, len(quantities))
	for _, e := range evidence {
		for place, o := range e.all() {
			for i, q := range quantities {
				if run := decision.RunPosition(q.Value); e.mayBeFromRun(o, run) && decision.HasStatistic(o, q.Value.Statistic) && hasKeys(o, q.Value.Conditions) {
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

// mayBeFromRun reports whether result could come from the k-th run: it names that
// run or none. A k of 0 matches any run.
func (o Observations) mayBeFromRun(result *event.Observation, k int) bool {
	if k == 0 {
		return true
	}
	run := result.Conditions.Get(RunKey)
	return run == "" || 0 < k && k <= len(o.LabRuns) && run.String() == string(o.LabRuns[k-1])
}

// hasKeys reports whether o has each of the conditions, with any value. A claimset
// requires that, whereas a record lets null match a condition that is absent.
func hasKeys(o *event.Observation, conditions canon.Object) bool {
	return !slices.ContainsFunc(conditions, func(c canon.Entry[canon.Value]) bool { return o.Conditions.Get(c.Key) == "" })
}
