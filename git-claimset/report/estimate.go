package report

import (
	"fmt"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// An Estimation is what an estimation plan has in place of a verdict.
type Estimation struct {
	Kind     event.Label `json:"kind"`
	Question event.ID    `json:"question"`
	// Estimates is empty until the plan is decided, and where results are withheld.
	Estimates   canon.Map[Estimate] `json:"estimates"`
	NotObtained []string            `json:"not_obtained"`
}

// An Estimate is what was found for one estimand: a value, a table, or nothing.
type Estimate struct {
	Value canon.Value   `json:"value,omitempty"`
	Table bool          `json:"table,omitempty"`
	Rows  []EstimateRow `json:"results"`
}

// An EstimateRow is one result of an estimate, with its number at the estimand's field.
type EstimateRow struct {
	ID         event.ID    `json:"id"`
	Value      canon.Value `json:"value"`
	Unit       canon.Value `json:"unit,omitempty"`
	Conditions canon.Value `json:"conditions,omitempty"`
}

func (e Estimate) String() string {
	switch {
	case e.Table:
		return "a table of " + prose.Count(len(e.Rows), "value")
	case e.Value == "":
		return "not obtained"
	}
	return string(e.Value)
}

func estimationOf(t *record.Test) *Estimation {
	estimation := &Estimation{Kind: t.Plan.Kind, Question: t.Plan.Question}
	found, _ := t.Estimates()
	for _, f := range found {
		e := Estimate{Table: f.Table, Rows: convert(f.Rows, func(c decision.Candidate) EstimateRow {
			return EstimateRow{c.ID, decision.Field(c.Observation, f.Estimand.Field), c.Unit, c.Conditions}
		})}
		if len(e.Rows) == 0 {
			estimation.NotObtained = append(estimation.NotObtained, f.Name)
		} else if !e.Table {
			e.Value = e.Rows[0].Value
		}
		estimation.Estimates = append(estimation.Estimates, canon.Entry[Estimate]{Key: f.Name, Value: e})
	}
	return estimation
}

// findings describes the result for each estimand of a decided plan. Single numbers
// are taken from Values, which the caller may have rounded.
func (v Verdict) findings() []string {
	if len(v.Estimates) == 0 {
		return []string{"the values are not known, because a run or result is withheld or absent"}
	}
	return convert(v.Estimates, func(one canon.Entry[Estimate]) string {
		if value := v.Values.Get(one.Key); value != "" {
			return fmt.Sprintf("%s = %s", one.Key, value)
		}
		return fmt.Sprintf("%s: %s", one.Key, one.Value)
	})
}
