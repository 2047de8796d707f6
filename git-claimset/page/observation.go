package page

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/resulttext"
	"claimset/git-claimset/prose"
)

// observations are results that are listed together. What they share is
// printed only once.
type observations []*event.Observation

// common returns the variable and conditions that all have, or nil.
func (s observations) common() *event.Observation {
	if len(s) < 3 || slices.ContainsFunc(s, func(o *event.Observation) bool { return o.Name() != s[0].Name() }) {
		return nil
	}
	return &event.Observation{Named: s[0].Named, Conditions: canon.Marshal(s.constant())}
}

// constant returns the conditions that are the same in all.
func (s observations) constant() canon.Object {
	return slices.DeleteFunc(s[0].Conditions.Object(), func(c canon.Entry[canon.Value]) bool {
		return slices.ContainsFunc(s, func(o *event.Observation) bool { return o.Conditions.Get(c.Key) != c.Value })
	})
}

// shared labels what all have in common, if anything.
func (s observations) shared() string {
	if common := s.common(); common != nil {
		return common.Label()
	}
	return ""
}

// own labels o, leaving out what shared already says.
func (s observations) own(o *event.Observation) string {
	common := s.common()
	if common == nil {
		return o.Label()
	}
	return event.Pairs(slices.DeleteFunc(o.Conditions.Object(), func(c canon.Entry[canon.Value]) bool { return common.Conditions.Get(c.Key) != "" }))
}

// roundedPairs is like event.Pairs, and rounds the numbers.
func roundedPairs(o canon.Object) string {
	o = slices.Clone(o)
	for i, e := range o {
		o[i].Value = canon.Text(prose.Value(e.Value))
	}
	return event.Pairs(o)
}

// valueOf formats an observation's value with its unit.
func valueOf(o *event.Observation, thresholds ...float64) string {
	text := resulttext.Number(o, o.Value, thresholds...)
	if unit := prose.Unit(o.Unit); unit != "" {
		text += "\u00a0" + unit
	}
	return text
}
