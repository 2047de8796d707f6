package page

import (
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
)

// An estimand is a value that a plan promised to report, with what was found.
type estimand struct {
	Name    string
	Meaning string
	Values  list[value] // several for a table, and none if it was not obtained
}

// estimands returns the estimands of an estimation plan, and their results as
// bindings for the plots.
func (p *page) estimands(t *test) (list[estimand], []decision.Binding) {
	found, known := t.Test.Estimates()
	if !known {
		found = decision.Estimates(t.Test.Plan, nil)
	}
	var bound []decision.Binding
	estimands := take(found, p.budget.details(), func(e decision.Estimate) estimand {
		q := e.Estimand.Quantity
		return estimand{e.Name, decision.Describe(e.Name, q), take(e.Rows, p.budget.details(), func(c decision.Candidate) value {
			number := decision.Field(c.Observation, q.Field)
			bound = append(bound, decision.Binding{Name: e.Name, Matches: []decision.Candidate{c}, Value: number})
			return value{e.Name, prose.Value(number), prose.Unit(c.Unit), event.Pairs(c.Conditions.Object()), c.ID}
		})}
	})
	return estimands, bound
}
