package record

import (
	"fmt"
	"slices"

	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
)

// IsEstimation reports whether the plan reports values, and decides nothing.
func (t *Test) IsEstimation() bool { return t.Plan.Kind == event.Estimation }

// Estimates returns what a decided estimation plan found, and whether that is
// known: it is not while a run or a result is withheld or absent.
func (t *Test) Estimates() (estimates []decision.Estimate, known bool) {
	if !t.IsEstimation() || !t.Decided() || t.Obscured() {
		return nil, false
	}
	candidates, complete := t.record.Candidates(t.Runs)
	if !complete {
		return nil, false
	}
	return decision.Estimates(t.Plan, candidates), true
}

// Estimations returns the estimation plans that address a question.
func (r *Record) Estimations(question event.ID) []*Test {
	return slices.DeleteFunc(r.Tests(), func(t *Test) bool { return !t.IsEstimation() || !r.Same(t.Plan.Question, question) })
}

// MissingDiagnostics names each diagnostic that a deciding run does not report.
// A run with results that cannot be read may report any.
func (t *Test) MissingDiagnostics() []string {
	if len(t.Plan.Diagnostics) == 0 {
		return nil
	}
	var missing []string
	for _, run := range t.Runs {
		results, complete := t.record.Candidates([]*event.Event{run})
		for _, name := range t.Plan.Diagnostics {
			if complete && !slices.ContainsFunc(results, func(c decision.Candidate) bool { return c.Name() == name }) {
				missing = append(missing, fmt.Sprintf("deciding run %s has no result for the diagnostic %q", run.ID, name))
			}
		}
	}
	return missing
}

// statisticWarnings names the estimands that no row can match.
func (r *Record) statisticWarnings(plan *event.Plan) (warnings []string) {
	for _, e := range plan.Estimands {
		if r.Features.Rows && !e.Value.Statistic.IsNull() {
			warnings = append(warnings, fmt.Sprintf("the estimand %s names a statistic, for which a row has no column, so it will not be obtained: name it as a condition", e.Key))
		}
	}
	return warnings
}

func estimandWarnings(plan *event.Plan) []string {
	var open []string
	for _, e := range plan.Estimands {
		if len(e.Value.Conditions) == 0 && !e.Value.Table {
			open = append(open, e.Key)
		}
	}
	if len(open) == 0 {
		return nil
	}
	return []string{"an estimand without conditions is reported as a table if several results have its variable: " + event.Join(open, ", ")}
}
