package decision

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// An Estimate holds the results for one estimand of an estimation plan.
type Estimate struct {
	Name     string
	Estimand event.Estimand
	// Rows are the matching results that have a number at the estimand's field.
	// Without any, the estimate was not obtained.
	Rows []Candidate
	// Table is set if the rows are reported as a table, and not as one value.
	Table bool
}

// Estimates finds the results that each estimand of a plan refers to.
func Estimates(plan *event.Plan, candidates []Candidate) []Estimate {
	estimates := make([]Estimate, len(plan.Estimands))
	for i, entry := range plan.Estimands {
		e, matches := Estimate{Name: entry.Key, Estimand: entry.Value}, 0
		for _, c := range candidates {
			if !Matches(e.Name, e.Estimand.Quantity, c) || !HasStatistic(c.Observation, e.Estimand.Statistic) {
				continue
			}
			if matches++; Field(c.Observation, e.Estimand.Field) != "" {
				e.Rows = append(e.Rows, c)
			}
		}
		e.Table = len(e.Rows) > 0 && (matches > 1 || e.Estimand.Table)
		estimates[i] = e
	}
	return estimates
}

// HasStatistic reports whether o has the wanted statistic. A null one matches any.
func HasStatistic(o *event.Observation, wanted canon.Value) bool {
	return wanted.IsNull() || canon.Equal(SpelledOut(o.Statistic), SpelledOut(wanted))
}

// SpelledOut returns a statistic as an object: "mean" is {"name": "mean"}.
func SpelledOut(statistic canon.Value) canon.Value {
	if statistic.Kind() == canon.KindText {
		return canon.Marshal(canon.Object{{Key: "name", Value: statistic}})
	}
	return statistic
}
