package page

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

// A test is a planned test with what came of it.
type test struct {
	report.Verdict
	Anchor   event.ID
	Rulings  []ruling
	Timeline list[moment]
	Plots    list[plot]
	// Imported says that a deciding run took its results from a file made earlier.
	Imported bool
}

// A ruling is a test's verdict on one hypothesis, with the numbers that gave it.
type ruling struct {
	record.Verdict
	Test   *test
	Values list[value]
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
		Verdict: report.VerdictOf(planned, p.Code, p.Attempts), Anchor: p.anchor(planned.ID()),
		Timeline: first(p.timeline(planned), p.room.details()),
		Imported: slices.ContainsFunc(planned.Runs, imported),
	}
	var bound []decision.Binding
	if t.Decided && !planned.Obscured() {
		bound = slices.DeleteFunc(planned.Bindings(), func(b decision.Binding) bool { return b.Value == "" })
	}
	for _, verdict := range t.Each {
		t.Rulings = append(t.Rulings, ruling{verdict, t, first(valuesOf(verdict.Rule, bound), p.room.details())})
	}
	t.Plots = first(plots(t.Each, first(bound, p.room.details()).Items), p.room.details())
	return t
}

func valuesOf(rule decision.Rule, bound []decision.Binding) []value {
	var values []value
	for _, b := range bound {
		if !rule.Uses(b.Name) {
			continue
		}
		result := b.Matches[0]
		v := value{b.Name, b.Value, unitOf(result.Observation), result.Label(), result.ID}
		if field := rule.Quantities.Get(b.Name).Field; field != "" && field != "value" {
			v.Meaning = field + " of " + v.Meaning
		}
		values = append(values, v)
	}
	for _, parameter := range rule.NumericParameters() {
		if rule.Computed() && rule.Uses(parameter.Key) {
			values = append(values, value{Name: parameter.Key, Value: parameter.Value, Meaning: "fixed in the plan"})
		}
	}
	return values
}
