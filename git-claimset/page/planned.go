package page

import (
	"slices"
	"strings"

	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/prose"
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
	// Marks are those of an estimate. A test has them in its rulings.
	Marks []mark
	// Imported says that a deciding run took its results from a file made earlier.
	Imported bool
}

// A ruling is a test's verdict on one hypothesis, with the numbers that gave it.
type ruling struct {
	record.Verdict
	Test    *test
	Badge   badge
	Met     event.Standing // the outcome whose rule is known to be met
	Anchor  event.ID       // of the status that records it
	Finding *graph.Finding // nil until the verdict is recorded
	Serious list[report.Concern]
	// Judged is the writer's reasoning, where no rule computes the verdict.
	Judged    string
	Sentences list[sentence]
	Values    list[value]
	Shared    string // what all the results among Values measure
	Faults    list[string]
}

// rank orders the rulings on a hypothesis of the given standing. It is 0 for one that
// gives that standing.
func (r ruling) rank(standing event.Standing) int {
	switch {
	case r.Test.Void != nil:
		return 3
	case !r.Test.Decided:
		return 2
	case r.Result() != standing:
		return 1
	}
	return 0
}

// A value is a number that a rule names: a result, or a parameter of the plan.
type value struct {
	Name, Value, Unit, Meaning string
	Result                     event.ID
}

// tests returns the planned tests in the order of their plans, but with the void ones last.
func (p *page) tests() list[*test] {
	var standing, void []*record.Test
	for _, t := range p.Record.Tests() {
		if t.Void() == nil {
			standing = append(standing, t)
		} else {
			void = append(void, t)
		}
	}
	return take(append(standing, void...), p.budget.items(), p.test)
}

func (p *page) test(planned *record.Test) *test {
	t := &test{
		Verdict: report.VerdictOf(planned, p.Code, p.Attempts).With(p.Concerns), Anchor: p.anchor(planned.ID()),
		Imported: slices.ContainsFunc(planned.Runs, func(e *event.Event) bool { return event.As[event.Run](e).Imported() }),
	}
	var bound []decision.Binding
	t.Timeline = first(p.timeline(t.Verdict), p.budget.details())
	t.Cautions = p.cautions(t.Concerns)
	t.Choices = first(planned.Plan.Choices, p.budget.details())
	if planned.IsEstimation() {
		t.Estimands, bound = p.estimands(t)
		t.Marks = p.changeMarks(t.Concerns, t.Plan)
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
	const maxFaults = 3 // a script that wrote nothing has one for every quantity
	concerns := p.about(t.Concerns, verdict.Hypothesis)
	r := ruling{
		Verdict: verdict, Test: t, Finding: p.finding(verdict.Recorded),
		Serious: p.cautions(concerns.Serious()), Faults: first(verdict.Problems, maxFaults),
	}
	unchecked := t.Decided && verdict.Outcome == "" && (verdict.Rule.Computed() || len(t.Withheld) > 0)
	r.Badge = p.badge(verdict.Result(), t.Void != nil, len(concerns.Serious()) > 0 || unchecked)
	if t.Decided {
		r.Badge.mark(p.changeMarks(concerns, t.Plan)...)
	}
	if unchecked {
		r.Badge.mark(mark{"cannot be checked", "warn", p.href(t.Plan)})
	} else if t.Decided {
		r.Met = verdict.Result()
	}
	if status := event.As[event.Status](verdict.Recorded); status != nil && verdict.Outcome == "" && !unchecked && !p.repeatsWithheld(verdict.Recorded) {
		r.Judged = status.Rationale
	}
	p.addValues(&r, bound)
	return r
}

// addValues gives a ruling the numbers that its rule names. None is rounded so far
// that it looks equal to another, or to a threshold.
func (p *page) addValues(r *ruling, bound []decision.Binding) {
	rule := r.Rule
	used := slices.DeleteFunc(slices.Clone(bound), func(b decision.Binding) bool { return !rule.Uses(b.Name) })
	var observations observations
	var numbers []float64
	for _, b := range used {
		number, _ := b.Value.Float()
		observations, numbers = append(observations, b.Matches[0].Observation), append(numbers, number)
	}
	r.Shared = observations.shared()
	var values []value
	var sentences []sentence
	for i, b := range used {
		result, limits := b.Matches[0], thresholds(rule, b.Name, bound)
		v := value{b.Name, prose.Value(b.Value, slices.Concat(numbers, limits)...), prose.Unit(result.Unit), observations.own(observations[i]), result.ID}
		if field := rule.Quantities.Get(b.Name).Field; field != "" && field != "value" {
			v.Meaning = strings.TrimSuffix(field+", "+v.Meaning, ", ")
		}
		values = append(values, v)
		if !result.Interval.IsNull() && !slices.ContainsFunc(sentences, func(s sentence) bool { return s.Result == result.ID }) {
			sentences = append(sentences, p.sentence(result, limits...))
		}
	}
	for _, parameter := range rule.NumericParameters() {
		if rule.Computed() && rule.Uses(parameter.Key) {
			values = append(values, value{Name: parameter.Key, Value: prose.Value(parameter.Value, numbers...), Meaning: "fixed in the plan"})
		}
	}
	r.Values, r.Sentences = first(values, p.budget.details()), first(sentences, p.budget.details())
}
