// Package resulttext puts the numbers of one result into words, for the terminal and
// the page. No number is rounded so far that it looks equal to the result's other
// numbers, or to a threshold that the caller gives.
package resulttext

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
)

// Number formats one of a result's numbers, such as its value.
func Number(o *event.Observation, v canon.Value, thresholds ...float64) string {
	return prose.Value(v, Neighbours(o, thresholds)...)
}

// Neighbours returns the thresholds, a result's value and the ends of its interval.
func Neighbours(o *event.Observation, thresholds []float64) []float64 {
	all := slices.Clone(thresholds)
	for _, v := range []canon.Value{o.Value, o.Interval.Get("lower"), o.Interval.Get("upper")} {
		if x, ok := v.Float(); ok {
			all = append(all, x)
		}
	}
	return all
}

// Ends returns "0.15 to 0.21", or "" if the result has no interval.
func Ends(o *event.Observation, thresholds ...float64) string {
	lower, upper := o.Interval.Get("lower"), o.Interval.Get("upper")
	if lower == "" || upper == "" {
		return ""
	}
	return Number(o, lower, thresholds...) + " to " + Number(o, upper, thresholds...)
}

// Spread returns a result's interval and uncertainty, or "" if it has neither:
// "95% confidence interval 0.15 to 0.21; ± 0.02 se".
func Spread(o *event.Observation, thresholds ...float64) string {
	var parts []string
	if ends := Ends(o, thresholds...); ends != "" {
		text := "interval " + ends
		if kind, ok := o.Interval.Get("kind").Text(); ok {
			text = kind + " " + text
		}
		if level, ok := o.Interval.Get("level").Float(); ok && level < 1 {
			text = decision.Percent(level) + " " + text
		}
		parts = append(parts, text)
	}
	for component := range o.Uncertainty.Items() {
		size := "± " + prose.Value(component.Get("value"))
		if plus := component.Get("plus"); plus != "" {
			size = "+" + prose.Value(plus) + " −" + prose.Value(component.Get("minus"))
		}
		parts = append(parts, size+" "+component.Get("kind").String())
	}
	return strings.Join(parts, "; ")
}

// Line returns a result's value with its unit and spread:
// "12.4 ms (95% interval 11.9 to 12.9)" or "12.4 ms ± 0.2 se".
func Line(o *event.Observation) string {
	text := strings.TrimSpace(Number(o, o.Value) + " " + prose.Unit(o.Unit))
	if Ends(o) != "" {
		return text + " (" + Spread(o) + ")"
	}
	return strings.TrimSpace(text + " " + Spread(o))
}
