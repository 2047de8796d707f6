package decision

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

var values = canon.Value(`{"a":1,"b":2.5,"z":0,"big":9007199254740993}`).Object()

func TestExpressionsEvaluateAsPythons(t *testing.T) {
	for text, want := range map[string]bool{
		"a < b <= 2.5": true, "a < b < 2": false, "not a < b": false, "a - 1 - 1 == -1": true, "1 + 2 * 3 == 7": true,
		"a / 2 == 0.5": true, "abs(-b) == b": true, "z": false, "b": true, "(a < b) + (a < b) == 2": true,
		"z or a and z": false, "big > 9007199254740992.0": true, "big - 9007199254740992 == 1": true,
		"1e308 * 10 > 1e308": true, "1_000 == 0x3e8": true, "(abs)(a,) == 1 # why": true, "(a <\n b)": true,
		"b < a < a / z": false, ".5 + 1. == 15e-1": true, "- - a == + a": true, "00 == 0": true, "0.1 + 0.2 == 0.3": false,
	} {
		e, err := ParseExpr(text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		if got, err := e.Holds(values); err != nil || got != want {
			t.Errorf("%q = %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestExpressionsRefused(t *testing.T) {
	for _, text := range []string{
		"", "a ** 2", "a // 2", "a % 2", "a = 1", "a <> b", "a && b", "min(a)", "True", "a.b", "a[0]", "'a'", "1e999", "007",
		"a < not b", "a <\n b", "lambda", "abs()", "abs(a, b)", "(a", "a b", "0b12", strings.Repeat(" ", MaxExprLength) + "a",
	} {
		if _, err := ParseExpr(text); err == nil {
			t.Errorf("%.20q was accepted", text)
		}
	}
}

func TestOutcomes(t *testing.T) {
	var results []event.Observation
	if err := canon.Read([]byte(`[
		{"variable":"d","value":2,"conditions":{"n":1,"set":"test"},"interval":{"lower":1,"upper":3},"uncertainty":[{"kind":"se","value":0.5}]},
		{"variable":"d","value":0,"conditions":{"n":2}}]`), &results); err != nil {
		t.Fatal(err)
	}
	candidates := []Candidate{{"RS1", 1, &results[0]}, {"RS2", 2, &results[1]}}
	for _, c := range []struct {
		quantity, supported, refuted string
		want                         event.Standing
		problem                      string
	}{
		{`"conditions":{"n":1.0}`, "q > 1", "q < 1", event.Supported, ""},
		{`"run":2`, "q > 1", "q < 1", event.NotSupported, ""},
		{`"conditions":{"set":null}`, "q > 0", "q < 0", event.Inconclusive, ""},
		{`"run":1,"field":"interval.upper"`, "q == 3", "q < 1", event.Supported, ""},
		{`"run":1,"field":"uncertainty.se"`, "q == 0.5", "q > 1", event.Supported, ""},
		{`"run":1`, "q > 1", "q > 0", event.Inconclusive, "both rules hold"},
		{`"run":2`, "q == 0", "q != 0 and 1 / q > 1", event.Inconclusive, "division by zero"},
		{`"field":"value"`, "q > 1", "q < 1", event.Inconclusive, "2 results match"},
		{`"conditions":{"n":"1"}`, "q > 1", "q < 1", event.Inconclusive, "no result matches"},
		{`"run":2,"field":"interval.lower"`, "q > 1", "q < 1", event.Inconclusive, "no number at interval.lower"},
	} {
		rule := Rule{Supported: c.supported, NotSupported: c.refuted}
		if err := canon.Read([]byte(`{"q":{"variable":"d",`+c.quantity+`}}`), &rule.Quantities); err != nil {
			t.Fatal(err)
		}
		got, problems := rule.Decide(Bind(rule.Quantities, candidates))
		if said := strings.Join(problems, "; "); got != c.want || !strings.Contains(said, c.problem) || (said == "") != (c.problem == "") {
			t.Errorf("%s, %s: %s (%s); want %s (%s)", c.quantity, c.supported, got, said, c.want, c.problem)
		}
	}
}

func TestThresholds(t *testing.T) {
	rule := Rule{Parameters: values, Supported: "abs(q) < b and q > other", NotSupported: "a + 6 <= q"}
	if got, want := rule.Thresholds("q"), []float64{-2.5, 2.5, 7}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzExpr(f *testing.F) {
	f.Add("not abs(a - 1e3) / z < 0x10 <= -b or (big * big > .5)")
	f.Fuzz(func(t *testing.T, text string) {
		e, err := ParseExpr(text)
		if err != nil {
			return
		}
		negated, err := ParseExpr("not (" + strings.TrimSpace(text) + "\n)")
		if err != nil {
			if len(text) < MaxExprLength-10 {
				t.Fatalf("%q parses, but not in parentheses: %v", text, err)
			}
			return
		}
		held, errHeld := e.Holds(values)
		if opposite, err := negated.Holds(values); (err == nil) != (errHeld == nil) || err == nil && opposite == held {
			t.Fatalf("%q and its negation agree", text)
		}
	})
}

func TestAFamilyIsReadBackFromItsRule(t *testing.T) {
	members := []event.Quantity{{Named: event.Named{Variable: "a"}}, {Named: event.Named{Variable: "b"}}}
	for _, c := range []struct {
		family     Family
		parameters canon.Value
		level      string
	}{
		{Family{members[:1], Below, "0", false}, `{}`, "95%"},
		{Family{members[:1], Above, "1", false}, `{"alpha":0.001,"correction":"Bonferroni"}`, "99.9%"},
		{Family{members[:1], Above, "1", false}, `{"sides":"greater"}`, "90%"},
		{Family{members, Below, "0", true}, `{"correction":"bonferroni"}`, "97.5%"},
		{Family{members, Within, "2", true}, `{"alpha":0.01,"correction":"bonferroni"}`, "99%"},
		{Family{members, Within, "2", false}, `{}`, "95%"},
	} {
		d, err := c.family.Rule(c.parameters.Object())
		if err != nil {
			t.Fatal(err)
		}
		rule := RuleFor(d, "")
		if got, ok := rule.Family(); !ok || !reflect.DeepEqual(got, c.family) || Percent(rule.Intervals().Level()) != c.level || len(rule.problems()) > 0 {
			t.Errorf("%s: got %+v at %+v, with problems %v; want %+v at %s", d.Supported, got, rule.Intervals(), rule.problems(), c.family, c.level)
		}
		if rule.Supported += " or 1"; rule.Intervals() != nil {
			t.Errorf("%s was taken for a family's rule", rule.Supported)
		}
	}
}
