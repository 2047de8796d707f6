package page

import (
	"strconv"
	"strings"

	"claimset/git-claimset/event"
)

// unitOf returns the unit as it is printed after a number. UCUM's 1 is none.
func unitOf(o *event.Observation) string {
	if unit, _ := o.Unit.Text(); unit != "1" {
		return unit
	}
	return ""
}

// spreadOf spells an observation's interval and uncertainty:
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

// number spells a number that the page worked out. Those of the record are
// printed as they were written.
func number(x float64) string { return strconv.FormatFloat(x, 'g', 9, 64) }
