package page

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/plot"
	"claimset/git-claimset/internal/resulttext"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// An intervalPlot draws estimates that can share an axis: those of one unit or, where
// there is no unit, of one variable.
type intervalPlot struct {
	Title     string
	Shared    string // what all its estimates measure
	Estimates []*estimate
	// Zero is set if zero is on the axis. For a difference it always is.
	Zero   bool
	Labels []label // of the ticks
	plot.Axis
}

// An estimate is one row of a plot.
type estimate struct {
	Result     event.ID
	Name       string // the quantity's name, unless the rule reads only the interval
	Label      string
	Written    string
	Spread     string
	Value      float64
	Interval   []float64 // its two ends, if it has one
	Thresholds []label
	// Y is where its line is, below the labels of its thresholds.
	Y int

	observation *event.Observation
	whole       bool // Value is the observation's own, and not its uncertainty
}

// A label is text at a point of an axis.
type label struct {
	Value float64
	Text  string
	Align string // a value of text-anchor
	Y     int
}

// The narrowest that a plot is drawn, and the size of its labels, in pixels.
const (
	narrowestPlot         = 250
	charWidth, lineHeight = 7, 14
)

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
			for _, x := range thresholds(verdict.Rule, b.Name, bound) {
				if !slices.Contains(e.limits(), x) {
					e.Thresholds = append(e.Thresholds, label{Value: x, Text: thresholdName(verdict.Rule, x)})
				}
			}
		}
	}
	for i := range all {
		all[i].finish()
	}
	return all
}

// thresholdName returns the parameter that a threshold comes from, if there is one.
func thresholdName(rule decision.Rule, x float64) string {
	for _, parameter := range rule.NumericParameters() {
		if value, _ := parameter.Value.Float(); rule.Uses(parameter.Key) && value == x {
			return prose.Brief(parameter.Key, 12)
		}
	}
	return "threshold"
}

func (e *estimate) limits() (values []float64) {
	for _, t := range e.Thresholds {
		values = append(values, t.Value)
	}
	return values
}

// finish sets what depends on all the rows: the axis and the labels.
func (p *intervalPlot) finish() {
	var numbers []float64
	var observations observations
	for _, e := range p.Estimates {
		numbers = slices.Concat(numbers, []float64{e.Value}, e.Interval, e.limits())
		if observations = append(observations, e.observation); isDifference(e.observation) {
			numbers = append(numbers, 0)
		}
	}
	p.Axis, p.Shared = plot.AxisOver(slices.Min(numbers), slices.Max(numbers)), observations.shared()
	p.Zero = p.Ticks[0] <= 0 && 0 <= p.Ticks[len(p.Ticks)-1]
	for _, e := range p.Estimates {
		others := resulttext.Neighbours(e.observation, e.limits())
		e.Label, e.Written = observations.own(e.observation), prose.NumberBeside(e.Value, others...)
		if e.whole {
			e.Spread = resulttext.Spread(e.observation, e.limits()...)
		}
		slices.SortFunc(e.Thresholds, func(a, b label) int { return cmp.Compare(a.Value, b.Value) })
		for i, t := range e.Thresholds {
			e.Thresholds[i].Text += " " + prose.NumberBeside(t.Value, others...)
		}
		e.Y = lineHeight*max(p.stagger(e.Thresholds), 1) + lineHeight
	}
	p.labelTicks()
}

// stagger gives each label, from left to right, the first line on which it overlaps
// no other even in the narrowest plot. It returns the number of lines.
func (p *intervalPlot) stagger(labels []label) int {
	var ends []float64 // of the last label on each line
	for i, l := range labels {
		width, x := float64(charWidth*(utf8.RuneCountInString(l.Text)+1)), narrowestPlot*p.Fraction(l.Value)
		align, start := "middle", x-width/2
		if start < 0 {
			align, start = "start", x
		} else if start+width > narrowestPlot {
			align, start = "end", x-width
		}
		line := slices.IndexFunc(ends, func(end float64) bool { return end <= start })
		if line < 0 {
			line, ends = len(ends), append(ends, 0)
		}
		ends[line], labels[i].Align, labels[i].Y = start+width, align, lineHeight*(line+1)-3
	}
	return len(ends)
}

// labelTicks labels every tick if there is room, and otherwise every second or third.
func (p *intervalPlot) labelTicks() {
	widest := 0
	for _, tick := range p.Ticks {
		widest = max(widest, charWidth*(len(p.Label(tick))+1))
	}
	every := widest*(len(p.Ticks)-1)/narrowestPlot + 1
	for i := max(slices.Index(p.Ticks, 0), 0) % every; i < len(p.Ticks); i += every {
		p.Labels = append(p.Labels, label{Value: p.Ticks[i], Text: p.Label(p.Ticks[i])})
	}
}

// Height returns the height that a row needs, in pixels.
func (e *estimate) Height() int { return e.Y + 18 }

// Top returns where the line of a threshold begins, below all the labels.
func (e *estimate) Top() int { return e.Y - lineHeight + 1 }

// estimateOf returns a binding's row, and the title of the plot that it belongs in.
func estimateOf(b decision.Binding, q event.Quantity) (string, *estimate) {
	o := b.Matches[0].Observation
	e := &estimate{Result: b.Matches[0].ID, observation: o}
	title := o.Name()
	if unit := prose.Unit(o.Unit); unit != "" {
		title = "unit: " + unit
	}
	value, isNumber := o.Value.Float()
	if strings.HasPrefix(q.Field, "uncertainty.") || !isNumber {
		e.Value, _ = b.Value.Float()
		return q.Field + " of " + o.Name(), e
	}
	e.Value, e.whole = value, true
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
