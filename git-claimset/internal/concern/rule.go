package concern

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
)

// ruleDiffers looks for a rule that is weaker than the plan's alpha or correction says.
func (f *finder) ruleDiffers(t *test) {
	for _, c := range t.claims() {
		rule := c.verdict().Rule
		if family, ok := rule.Family(); ok && family.Any && len(family.Members) > 1 && c.verdict().Result() == event.Supported {
			if in := rule.Intervals(); in != nil && in.Correction == decision.NoCorrection {
				f.add(t, Serious, RuleDiffers, nil, "any of %d comparisons could give support and alpha is not corrected, so chance alone does so more often than alpha says",
					len(family.Members)).about(c.hypothesis())
			}
		}
		if alpha, stated := rule.Parameters.Get("alpha").Float(); stated && (f.intervalTooNarrow(t, rule, alpha) || f.thresholdTooHigh(t, rule, alpha)) {
			return
		}
	}
}

// lenientAlpha notes an alpha above any that is customary.
func (f *finder) lenientAlpha(t *test) {
	const customary = 0.1
	for _, c := range t.claims() {
		if alpha, _ := c.verdict().Rule.Parameters.Get("alpha").Float(); alpha > customary {
			f.add(t, Note, RuleDiffers, nil, "alpha=%s is unusually lenient, so chance alone can easily give support", prose.NumberBeside(alpha, customary)).about(c.hypothesis())
		}
	}
}

const rounding = 1e-9

func (f *finder) intervalTooNarrow(t *test, rule decision.Rule, alpha float64) bool {
	if slices.ContainsFunc(rule.Quantities, func(q canon.Entry[event.Quantity]) bool { return q.Value.Name() == decision.TooNarrow }) {
		return false // the rule checks the levels itself
	}
	family := rule.Intervals()
	for _, b := range t.bound() {
		result := b.Matches[0]
		if !strings.HasPrefix(rule.Quantities.Get(b.Name).Field, "interval.") || !rule.Uses(b.Name) {
			continue
		}
		// A rule that was written by hand may use an interval for a one-sided test.
		level := decision.LevelOf(result.Observation)
		if family != nil && !family.Stepwise() && !family.Accepts(result.Observation) || family == nil && 1-level > 2*alpha+rounding {
			f.add(t, Serious, RuleDiffers, ids(result.ID), "the plan says %s, but its rule read the %s interval of %s",
				strictness(rule), decision.Percent(level), result.Label())
			return true
		}
	}
	return false
}

// strictness returns the parameters that say how strict a test is.
func strictness(rule decision.Rule) string {
	return event.Pairs(slices.DeleteFunc(slices.Clone(rule.Parameters), func(p canon.Entry[canon.Value]) bool {
		return p.Key != "alpha" && p.Key != "correction"
	}))
}

func (f *finder) thresholdTooHigh(t *test, rule decision.Rule, alpha float64) bool {
	for _, q := range rule.Quantities {
		name := strings.NewReplacer("_", "", "-", "", ".", "", " ", "").Replace(strings.ToLower(q.Value.Name()))
		thresholds := rule.Thresholds(q.Key)
		if (name == "p" || name == "pvalue") && len(thresholds) > 0 && slices.Min(thresholds) > 2*alpha+rounding {
			f.add(t, Serious, RuleDiffers, nil, "the plan says alpha=%s, but its rule compares %s with %s", prose.Number(alpha), q.Value.Name(), prose.Number(slices.Min(thresholds))).
				try("write the plan again with --supersedes %s, and compare with alpha in the rule", t.ID())
			return true
		}
	}
	return false
}
