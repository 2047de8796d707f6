package page

import (
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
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

// spreadOf formats an observation's interval and uncertainty:
// "95% confidence interval 0.15 to 0.21; ± 0.02 se".
func spreadOf(o *event.Observation) string {
	var parts []string
	if lower, upper := o.Interval.Get("lower"), o.Interval.Get("upper"); lower != "" && upper != "" {
		text := "interval " + lower.String() + " to " + upper.String()
		if kind, ok := o.Interval.Get("kind").Text(); ok {
			text = kind + " " + text
		}
		if level, ok := o.Interval.Get("level").Float(); ok && level < 1 {
			text = number(100*level) + "% " + text
		}
		parts = append(parts, text)
	}
	for component := range o.Uncertainty.Items() {
		size := "± " + component.Get("value").String()
		if plus := component.Get("plus"); plus != "" {
			size = "+" + plus.String() + " −" + component.Get("minus").String()
		}
		parts = append(parts, size+" "+component.Get("kind").String())
	}
	return strings.Join(parts, "; ")
}

// number formats a number that the page computed. Numbers from the record are
// printed as they were written.
func number(x float64) string { return strconv.FormatFloat(x, 'g', 9, 64) }
