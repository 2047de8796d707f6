package page

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

// A test is a planned test with its outcome.
type test struct {
	report.Verdict
	Anchor    event.ID
	Rulings   []ruling
	Estimands list[estimand]
	Choices   list[event.Choice]
	Cautions  list[report.Concern]
	Timeline  list[step]
	Plots     list[intervalPlot]
	// Imported says that a deciding run took its results from a file made earlier.
	Imported bool
}

// A ruling is a test's verdict on one hypothesis, with the numbers that gave it.
type ruling struct {
	record.Verdict
	Test    *test
	Finding *graph.Finding // nil until the verdict is recorded
	Serious list[report.Concern]
	// Judged is the writer's reasoning, where no rule computes the verdict.
	Judged string
	Values list[value]
	Shared string // what all the results among Values measure
}

// A value is a number that a rule names: a result, or a parameter of the plan.
type value struct {
	Name    string
	Value   canon.Value
	Unit    string
	Meaning string
	Result  event.ID
}

func (p *page) test(planned *record.Test) *test {
	t := &test{
		Verdict: report.VerdictOf(planned, p.Code, p.Attempts).With(p.Concerns), Anchor: p.anchor(planned.ID()),
		Timeline: first(p.timeline(planned), p.budget.details()),
		Imported: slices.ContainsFunc(planned.Runs, func(e *event.Event) bool { return event.As[event.Run](e).Imported() }),
	}
	var bound []decision.Binding
	t.Cautions = p.cautions(t.Concerns)
	t.Choices = first(planned.Plan.Choices, p.budget.details())
	if planned.IsEstimation() {
		t.Estimands, bound = p.estimands(t)
	} else if t.Decided && !planned.Obscured() {
		bound = slices.DeleteFunc(planned.Bindings(), func(b decision.Binding) bool { return b.Value == "" })
	}
	for _, verdict := range t.Each {
		t.Rulings = append(t.Rulings, p.ruling(t, verdict, bound))
	}
	t.Plots = first(plots(planned.Plan.Quantities(), t.Each, first(bound, p.budget.details()).Items), p.budget.details())
	return t
}

// cautions returns the concerns to show. One that involves a private event is shown
// without its message.
func (p *page) cautions(concerns report.ConcernList) list[report.Concern] {
	return take(concerns, p.budget.details(), func(c report.Concern) report.Concern {
		if slices.ContainsFunc(c.Events, func(id event.ID) bool { return p.private(p.Record.Get(id)) }) {
			c.Message = "git claimset audit gives the details, which may be private"
		}
		return c
	})
}

func (p *page) ruling(t *test, verdict record.Verdict, bound []decision.Binding) ruling {
	r, rule := ruling{Verdict: verdict, Test: t, Finding: p.finding(verdict.Recorded)}, verdict.Rule
	if status := event.As[event.Status](verdict.Recorded); status != nil && verdict.Outcome == "" {
		r.Judged = status.Rationale
	}
	r.Serious = p.cautions(slices.DeleteFunc(t.Concerns.Serious(), func(c report.Concern) bool {
		return c.Hypothesis != "" && c.Hypothesis != verdict.Hypothesis
	}))
	used := slices.DeleteFunc(slices.Clone(bound), func(b decision.Binding) bool { return !rule.Uses(b.Name) })
	var observations observations
	for _, b := range used {
		observations = append(observations, b.Matches[0].Observation)
	}
	r.Shared = observations.shared()
	var values []value
	for i, b := range used {
		v := value{b.Name, b.Value, unitOf(observations[i]), observations.own(observations[i]), b.Matches[0].ID}
		if field := rule.Quantities.Get(b.Name).Field; field != "" && field != "value" {
			v.Meaning = strings.TrimSuffix(field+", "+v.Meaning, ", ")
		}
		values = append(values, v)
	}
	for _, parameter := range rule.NumericParameters() {
		if rule.Computed() && rule.Uses(parameter.Key) {
			values = append(values, value{Name: parameter.Key, Value: parameter.Value, Meaning: "fixed in the plan"})
		}
	}
	r.Values = first(values, p.budget.details())
	return r
}
