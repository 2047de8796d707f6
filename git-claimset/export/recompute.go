package export

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/evidence"
)

// A recomputation is a computed test, decided from the claimset alone.
type recomputation struct {
	bindings []decision.Binding
	outcome  event.Standing
	problems []string
	// evaluable is false if either rule is malformed, or fails on these values.
	evaluable bool
}

// recompute applies a finding's test to the evidence that supports it (rule 92).
// It reports false unless the test is computed.
func (f *Finding) recompute(byID map[string]Observations) (recomputation, bool) {
	t := f.Test
	if t == nil || t.Verdict != computed {
		return recomputation{}, false
	}
	var ids []string
	var cited []Observations
	for _, s := range f.Support {
		if !slices.Contains(ids, s.Evidence) {
			ids, cited = append(ids, s.Evidence), append(cited, byID[s.Evidence])
		}
	}
	r := recomputation{bindings: evidence.Bind(t.Quantities, cited...)}
	rule := decision.Rule{Parameters: t.Parameters, Supported: t.Supported, NotSupported: t.NotSupported}
	r.outcome, r.problems = rule.Decide(r.bindings)
	values := rule.NumericParameters()
	for _, b := range r.bindings {
		values.Set(b.Name, b.Value)
	}
	r.evaluable = evaluate(t.Supported, values) == nil && evaluate(t.NotSupported, values) == nil
	return r, true
}

// evaluate returns the error, if any, from evaluating a rule on values.
func evaluate(rule string, values canon.Object) error {
	expr, err := decision.ParseExpr(rule)
	if err == nil {
		_, err = expr.Holds(values)
	}
	return err
}

// observations returns the results of each piece of evidence, by its ID.
func (d *Draft) observations() map[string]Observations {
	byID := map[string]Observations{}
	for _, e := range d.Evidence {
		byID[e.ID] = e.Observations
	}
	return byID
}
