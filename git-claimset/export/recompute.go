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
	r := recomputation{bindings: evidence.Bind(t.Quantities, f.cited(byID)...)}
	rule := decision.Rule{Parameters: t.Parameters, Supported: t.Supported, NotSupported: t.NotSupported}
	r.outcome, r.problems = rule.Decide(r.bindings)
	values := rule.NumericParameters()
	for _, b := range r.bindings {
		values.Set(b.Name, b.Value)
	}
	r.evaluable = evaluate(t.Supported, values) == nil && evaluate(t.NotSupported, values) == nil
	return r, true
}

// cited returns the evidence that supports a finding.
func (f *Finding) cited(byID map[string]Observations) (cited []Observations) {
	var ids []string
	for _, s := range f.Support {
		if !slices.Contains(ids, s.Evidence) {
			ids, cited = append(ids, s.Evidence), append(cited, byID[s.Evidence])
		}
	}
	return cited
}

// estimated returns the values that a reader finds for each estimand of a planned
// estimate. They are sorted, since the rows of a table may be reordered.
func (f *Finding) estimated(byID map[string]Observations) canon.Value {
	var values canon.Map[[]float64]
	for _, e := range f.Estimate.Estimands {
		var found []float64
		for _, match := range evidence.Bind(canon.Map[event.Quantity]{{Key: e.Key, Value: e.Value.Quantity}}, f.cited(byID)...)[0].Matches {
			if value, ok := decision.Field(match.Observation, e.Value.Field).Float(); ok {
				found = append(found, value)
			}
		}
		slices.Sort(found)
		values.Set(e.Key, found)
	}
	return canon.Marshal(values)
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
