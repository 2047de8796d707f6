package power

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/compare"
	"claimset/git-claimset/internal/stats"
	"claimset/git-claimset/prose"
)

// A Pilot is what an earlier run shows of one variable.
type Pilot struct {
	Run    event.ID `json:"run"`
	Result string   `json:"result"`
	// Units is the number of units in each arm.
	Units int `json:"units"`
	// Across is the condition whose values were taken as the units. It is set only if
	// they are text, which suggests that they are not repetitions.
	Across string `json:"across,omitempty"`

	Value, SD float64
	Paired    bool
}

// Results are those of a pilot run, with the differences between its arms.
type Results struct {
	Run          event.ID
	Observations []event.Observation
	Differences  []compare.Difference
}

func matches(q event.Quantity, o *event.Observation) bool {
	q.Run = ""
	return decision.Matches("", q, decision.Candidate{Observation: o})
}

// differences returns a pilot for each difference that q matches and that has an interval.
func (r Results) differences(q event.Quantity) (pilots []Pilot) {
	for _, d := range r.Differences {
		if d.Interval == "" || !matches(q, &d.Observation) {
			continue
		}
		p := Pilot{Run: r.Run, Result: d.Label(), Units: d.Units, Paired: d.Paired, SD: d.SE() * math.Sqrt(float64(d.Units))}
		if p.Value, _ = d.Value.Float(); !d.Paired {
			a, _ := d.Arms[0].SD.Float()
			b, _ := d.Arms[1].SD.Float()
			p.Units, p.SD = min(d.Arms[0].N, d.Arms[1].N), math.Hypot(a, b)/math.Sqrt2
		}
		pilots = append(pilots, p)
	}
	return pilots
}

// Noisiest returns the comparison of a variable that varies most. Without a
// comparison, it takes the variable's values as one arm.
func (r Results) Noisiest(q event.Quantity) (p Pilot, compared bool, err error) {
	name := strings.TrimPrefix(q.Name(), decision.DifferencePrefix)
	difference := q
	difference.Named = event.Named{Variable: decision.DifferencePrefix + name}
	if pilots := r.differences(difference); len(pilots) > 0 {
		return slices.MaxFunc(pilots, func(a, b Pilot) int { return cmp.Compare(a.SD, b.SD) }), true, nil
	}
	var values []float64
	var names, varying []string
	var first canon.Value
	for _, o := range r.Observations {
		names = append(names, o.Name())
		if value, isNumber := o.Value.Float(); isNumber && matches(q, &o) {
			values, first = append(values, value), cmp.Or(first, o.Conditions)
			for key, v := range o.Conditions.Members() {
				if !canon.Equal(v, first.Get(key)) && !slices.Contains(varying, key) {
					varying = append(varying, key)
				}
			}
		}
	}
	switch {
	case len(values) == 0:
		slices.Sort(names)
		return p, false, fmt.Errorf("%s has no result %s; it has %s", r.Run, decision.Describe("", q), cmp.Or(strings.Join(prose.Abridge(slices.Compact(names)), ", "), "none"))
	case len(values) < compare.MinUnits:
		return p, false, fmt.Errorf("%s has %s of %q, and a standard deviation needs %d units", r.Run, prose.Count(len(values), "value"), q.Name(), compare.MinUnits)
	case len(varying) > 1:
		return p, false, fmt.Errorf("the values of %q in %s differ in %s; say which is compared and which is the unit, with --compare and --unit", q.Name(), r.Run, strings.Join(varying, " and "))
	}
	s := stats.Summarise(values)
	p = Pilot{Run: r.Run, Result: q.Name(), Units: s.N, Value: s.Mean, SD: s.SD}
	if len(varying) == 1 && first.Get(varying[0]).Kind() == canon.KindText {
		p.Across = varying[0]
	}
	return p, false, nil
}
