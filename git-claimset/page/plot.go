package page

import (
	"math"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/plot"
	"claimset/git-claimset/record"
)

// An intervalPlot draws estimates that can share an axis: those of one unit or, where
// there is no unit, of one variable.
type intervalPlot struct {
	Title     string
	Shared    string // what all its estimates measure
	Estimates []*estimate
	plot.Axis
}

// An estimate is one row of a plot.
type estimate struct {
	Result     event.ID
	Name       string // the quantity's name, unless the rule reads only the interval
	Label      string
	Written    canon.Value
	Spread     string
	Value      float64
	Interval   []float64 // its two ends, if it has one
	Thresholds []float64

	observation *event.Observation
}

// plots draws the results that a test's quantities bind.
func plots(quantities canon.Map[event.Quantity], verdicts []record.Verdict, bound []decision.Binding) []intervalPlot {
	var all []intervalPlot
	for _, b := range bound {
		q := quantities.Get(b.Name)
		title, e := estimateOf(b, q)
		i := slices.IndexFunc(all, func(p intervalPlot) bool { return p.Title == title })
		if i < 0 {
			i, all = len(all), append(all, intervalPlot{Title: title})
		}
		// The two ends of an interval are often two quantities, and are one row.
		if j := slices.IndexFunc(all[i].Estimates, func(other *estimate) bool { return other.Result == e.Result }); j >= 0 {
			e = all[i].Estimates[j]
		} else {
			all[i].Estimates = append(all[i].Estimates, e)
		}
		if !strings.HasPrefix(q.Field, "interval.") {
			e.Name = b.Name
		}
		for _, verdict := range verdicts {
			e.Thresholds = append(e.Thresholds, thresholds(verdict.Rule, b.Name, bound)...)
		}
		slices.Sort(e.Thresholds)
		e.Thresholds = slices.Compact(e.Thresholds)
	}
	for i := range all {
		all[i].finish()
	}
	return all
}

// finish sets what depends on all the rows: the axis and the labels.
func (p *intervalPlot) finish() {
	var numbers []float64
	var observations observations
	for _, e := range p.Estimates {
		numbers = slices.Concat(numbers, []float64{e.Value}, e.Interval, e.Thresholds)
		observations = append(observations, e.observation)
	}
	p.Axis, p.Shared = plot.AxisOver(slices.Min(numbers), slices.Max(numbers)), observations.shared()
	for _, e := range p.Estimates {
		e.Label = observations.own(e.observation)
	}
}

// estimateOf returns a binding's row, and the title of the plot that it belongs in.
func estimateOf(b decision.Binding, q event.Quantity) (string, *estimate) {
	o := b.Matches[0].Observation
	e := &estimate{Result: b.Matches[0].ID, observation: o, Written: o.Value, Spread: spreadOf(o)}
	title := o.Name()
	if unit := unitOf(o); unit != "" {
		title = "unit: " + unit
	}
	value, isNumber := o.Value.Float()
	if strings.HasPrefix(q.Field, "uncertainty.") || !isNumber {
		e.Value, _ = b.Value.Float()
		e.Written, e.Spread = b.Value, ""
		return q.Field + " of " + o.Name(), e
	}
	e.Value = value
	lower, hasLower := o.Interval.Get("lower").Float()
	if upper, hasUpper := o.Interval.Get("upper").Float(); hasLower && hasUpper {
		e.Interval = []float64{lower, upper}
	}
	return title, e
}

// thresholds returns what a rule compares a quantity with. That may depend on
// other results, as in "a < b / 2"; where it is just another result, that has
// a row of its own instead.
func thresholds(rule decision.Rule, name string, bound []decision.Binding) []float64 {
	fixed := rule.Thresholds(name)
	rule.Parameters = slices.Clone(rule.Parameters)
	var results []float64
	for _, b := range bound {
		if value, ok := b.Value.Float(); ok && b.Name != name {
			rule.Parameters.Set(b.Name, b.Value)
			results = append(results, value)
		}
	}
	return slices.DeleteFunc(rule.Thresholds(name), func(x float64) bool {
		return math.IsNaN(x) || math.IsInf(x, 0) || slices.Contains(results, x) && !slices.Contains(fixed, x)
	})
}

// Caption says what the axis measures.
func (p intervalPlot) Caption() string {
	if strings.HasPrefix(p.Shared, p.Title) {
		return p.Shared
	}
	return strings.TrimPrefix(p.Shared+", "+p.Title, ", ")
}

// HasThreshold reports whether any row has a threshold.
func (p intervalPlot) HasThreshold() bool {
	return slices.ContainsFunc(p.Estimates, func(e *estimate) bool { return len(e.Thresholds) > 0 })
}
