package page

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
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

// unitOf returns the unit as it is printed after a number. The UCUM unit 1 is
// left out.
func unitOf(o *event.Observation) string {
	if unit, _ := o.Unit.Text(); unit != "1" {
		return unit
	}
	return ""
}

// rounded formats a number of the record for people, with enough digits to tell it
// from the others. Any other value is given as it was written.
func rounded(v canon.Value, others ...float64) string {
	if x, ok := v.Float(); ok {
		return prose.NumberBeside(x, others...)
	}
	return v.String()
}

// roundedPairs is like event.Pairs, and rounds the numbers.
func roundedPairs(o canon.Object) string {
	o = slices.Clone(o)
	for i, e := range o {
		o[i].Value = canon.Text(rounded(e.Value))
	}
	return event.Pairs(o)
}

// neighbours returns the thresholds, and an observation's value and the ends of its
// interval. None of these may be rounded to look like another.
func neighbours(o *event.Observation, thresholds []float64) []float64 {
	all := slices.Clone(thresholds)
	for _, v := range []canon.Value{o.Value, o.Interval.Get("lower"), o.Interval.Get("upper")} {
		if x, ok := v.Float(); ok {
			all = append(all, x)
		}
	}
	return all
}

// valueOf formats an observation's value with its unit.
func valueOf(o *event.Observation, thresholds ...float64) string {
	text := rounded(o.Value, neighbours(o, thresholds)...)
	if unit := unitOf(o); unit != "" {
		text += "\u00a0" + unit
	}
	return text
}

// spreadOf formats an observation's interval and uncertainty:
// "95% confidence interval 0.15 to 0.21; ± 0.02 se".
func spreadOf(o *event.Observation, thresholds ...float64) string {
	var parts []string
	if lower, upper := o.Interval.Get("lower"), o.Interval.Get("upper"); lower != "" && upper != "" {
		others := neighbours(o, thresholds)
		text := "interval " + rounded(lower, others...) + " to " + rounded(upper, others...)
		if kind, ok := o.Interval.Get("kind").Text(); ok {
			text = kind + " " + text
		}
		if level, ok := o.Interval.Get("level").Float(); ok && level < 1 {
			text = prose.NumberBeside(100*level, 100) + "% " + text
		}
		parts = append(parts, text)
	}
	for component := range o.Uncertainty.Items() {
		size := "± " + rounded(component.Get("value"))
		if plus := component.Get("plus"); plus != "" {
			size = "+" + rounded(plus) + " −" + rounded(component.Get("minus"))
		}
		parts = append(parts, size+" "+component.Get("kind").String())
	}
	return strings.Join(parts, "; ")
}
