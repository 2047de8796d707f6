// Package compare works out the differences between the arms of an experiment.
package compare

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/condition"
	"claimset/git-claimset/internal/stats"
)

// MinUnits is how many units each arm needs for an interval.
const MinUnits = 3

// A Contrast asks for the mean under one value of a condition, minus the mean under another.
type Contrast struct {
	Factor          string
	Arm, Comparator canon.Value
	// Unit is the condition that tells the repetitions apart.
	Unit string
}

// ParseContrasts reads each NAME=ARM:COMPARATOR. An arm with a colon is in double quotes.
func ParseContrasts(texts []string, unit string) (contrasts []Contrast, err error) {
	if (len(texts) == 0) != (unit == "") {
		return nil, errors.New("--compare and --unit go together, as in --compare variant=int8:fp32 --unit seed")
	}
	for _, text := range texts {
		factor, arms, _ := strings.Cut(text, "=")
		sides, err := condition.Split(arms, ':')
		if factor = strings.TrimSpace(factor); err != nil || len(sides) != 2 || factor == "" {
			return nil, fmt.Errorf(`--compare takes NAME=ARM:COMPARATOR, not %q; put an arm that has a colon in "double quotes"`, text)
		}
		c := Contrast{factor, canon.AsTyped(sides[0]), canon.AsTyped(sides[1]), unit}
		switch {
		case condition.Key(c.Arm) == condition.Key(c.Comparator):
			return nil, fmt.Errorf("--compare %s compares an arm with itself", text)
		case factor == unit:
			return nil, fmt.Errorf("%s cannot be both what is compared and the unit", unit)
		case !slices.Contains(contrasts, c):
			contrasts = append(contrasts, c)
		}
	}
	return contrasts, nil
}

// Conditions returns those that every result of the contrast has. A comparator is always text.
func (c Contrast) Conditions() canon.Object {
	return canon.Object{{Key: c.Factor, Value: c.Arm}, {Key: condition.Comparator, Value: canon.Text(c.Comparator.String())}}
}

// A Comparison is the outcome of some contrasts.
type Comparison struct {
	Differences []Difference `json:"differences"`
	// Remarks say what was left out or could not be compared.
	Remarks []string `json:"remarks"`

	tooNarrow canon.Value // set by FollowRule
}

// Results returns the results that record the comparison: the p-values and arms,
// and then the differences.
func (out *Comparison) Results() (all []event.Observation) {
	seen := map[string]bool{} // an arm can be in several contrasts
	for _, d := range out.Differences {
		for _, o := range d.supplementary() {
			if key := string(canon.Marshal(&o).Canonical()); o.Value != "" && !seen[key] {
				all, seen[key] = append(all, o), true
			}
		}
	}
	for _, d := range out.Differences {
		all = append(all, d.Results()...)
	}
	if out.tooNarrow != "" {
		all = append(all, event.Observation{Named: event.Named{Variable: decision.TooNarrow}, Value: out.tooNarrow})
	}
	return all
}

// Lines returns each difference as text.
func (out *Comparison) Lines() (lines []string) {
	for _, d := range out.Differences {
		lines = append(lines, d.String())
	}
	return lines
}

// Compare works out each contrast for every variable. A difference with fewer
// than minUnits units gets no interval.
func Compare(contrasts []Contrast, observations []event.Observation, minUnits int) *Comparison {
	out := new(Comparison)
	for _, c := range contrasts {
		c.Arm, c.Comparator = c.asRecorded(c.Arm, observations), c.asRecorded(c.Comparator, observations)
		groups := c.groups(observations)
		if len(groups) == 0 {
			out.remark("nothing is compared: no result has %s=%s or %[1]s=%[3]s", c.Factor, c.Arm, c.Comparator)
		}
		for _, g := range groups {
			out.compare(c, g, minUnits)
		}
	}
	return out
}

func (out *Comparison) remark(format string, args ...any) {
	out.Remarks = append(out.Remarks, fmt.Sprintf(format, args...))
}

// A group holds the results that differ in nothing but their arm and unit.
type group struct {
	event.Observation        // what they share
	arms              [2]arm // the arm and the comparator
	problem           string // why they cannot be compared
}

// An arm holds one value for each of its units.
type arm struct {
	units  []canon.Value
	values map[string]float64 // by the condition.Key of the unit
}

func (c Contrast) groups(observations []event.Observation) (groups []*group) {
	byKey, sides := map[string]*group{}, []string{condition.Key(c.Arm), condition.Key(c.Comparator)}
	for _, o := range observations {
		others := o.Conditions.Object()
		factor, unit := others.Get(c.Factor), others.Get(c.Unit)
		side := slices.Index(sides, condition.Key(factor))
		value, isNumber := o.Value.Float()
		if side < 0 || !isNumber || others.Get(condition.Comparator) != "" || DescribesArm(o.Name()) {
			continue
		}
		others.Delete(c.Factor)
		others.Delete(c.Unit)
		shared := event.Observation{Named: event.Named{Variable: o.Name()}, Unit: o.Unit, Statistic: o.Statistic, Conditions: canon.Marshal(others)}
		key := string(canon.Marshal(&shared).Canonical())
		g := byKey[key]
		if g == nil {
			g = &group{Observation: shared, arms: [2]arm{{values: map[string]float64{}}, {values: map[string]float64{}}}}
			byKey[key], groups = g, append(groups, g)
		}
		a := &g.arms[side]
		if _, repeated := a.values[condition.Key(unit)]; unit.IsNull() {
			g.problem = fmt.Sprintf("a result with %s=%s has no %s", c.Factor, factor, c.Unit)
		} else if repeated {
			g.problem = fmt.Sprintf("several results have %s=%s and %s=%s, and no condition tells them apart", c.Factor, factor, c.Unit, unit)
		}
		a.units, a.values[condition.Key(unit)] = append(a.units, unit), value
	}
	return groups
}

// split returns the units that other has too, and those that it lacks.
func (a arm) split(other arm) (shared, own []canon.Value) {
	for _, unit := range a.units {
		if _, both := other.values[condition.Key(unit)]; both {
			shared = append(shared, unit)
		} else {
			own = append(own, unit)
		}
	}
	return shared, own
}

func (a arm) sample(units []canon.Value) []float64 {
	sample := make([]float64, len(units))
	for i, unit := range units {
		sample[i] = a.values[condition.Key(unit)]
	}
	return sample
}

func (out *Comparison) compare(c Contrast, g *group, minUnits int) {
	a, b := g.arms[0], g.arms[1]
	for side, name := range []canon.Value{c.Arm, c.Comparator} {
		if len(g.arms[side].units) == 0 {
			g.problem = fmt.Sprintf("it has no result with %s=%s", c.Factor, name)
		}
	}
	if g.problem != "" {
		out.remark("%q is not compared: %s", g.Label(), g.problem)
		return
	}
	shared, onlyA := a.split(b)
	_, onlyB := b.split(a)
	d := Difference{Paired: len(shared) > 0}
	var e stats.Estimate
	smaller := len(shared)
	if d.Paired {
		e, d.Units, d.Unpaired = stats.Paired(a.sample(shared), b.sample(shared)), len(shared), len(onlyA)+len(onlyB)
	} else {
		e, d.Units, smaller = stats.Welch(a.sample(onlyA), b.sample(onlyB)), len(onlyA)+len(onlyB), min(len(onlyA), len(onlyB))
	}
	if d.Unpaired > 0 {
		out.remark("%q: the arms share only some units; %d are paired, and left out is %s %.200s",
			g.Label(), d.Units, c.Unit, canon.Marshal(slices.Concat(onlyA, onlyB)))
	}
	d.Variable, d.Value, d.Unit = decision.DifferencePrefix+g.Variable, canon.Float(e.Value), g.Unit
	d.Conditions = canon.Marshal(append(c.Conditions(), g.Conditions.Object()...))
	d.estimate = e
	for side, name := range []canon.Value{c.Arm, c.Comparator} {
		conditions := append(canon.Object{{Key: c.Factor, Value: name}}, g.Conditions.Object()...)
		d.Arms = append(d.Arms, describeArm(conditions, g.arms[side].sample(g.arms[side].units)))
	}
	switch {
	case !d.Value.Finite() || smaller >= MinUnits && math.IsInf(e.SE, 0):
		out.remark("%q is not compared: its values are too large", g.Label())
		return
	case smaller < MinUnits:
		out.remark("%q has no interval: that needs %d units in each arm, and there are %d", g.Label(), MinUnits, smaller)
	case d.Units < minUnits:
		out.remark("%q has no interval: the plan needs %d units, and there are %d", g.Label(), minUnits, d.Units)
	default:
		if e.SE <= 1e-12*math.Abs(e.Value) {
			out.remark("%q differs by the same for each %s, so its interval has no width", g.Label(), c.Unit)
		}
		d.setInterval(decision.DefaultLevel)
		d.P = canon.Float(e.P(0))
		d.Uncertainty = canon.Marshal([]canon.Object{{{Key: "kind", Value: `"se"`}, {Key: "value", Value: canon.Float(e.SE)}}})
	}
	out.Differences = append(out.Differences, d)
}

// asRecorded returns an arm that was typed like a version, such as 2.50, as a number,
// unless some result has it as text.
func (c Contrast) asRecorded(arm canon.Value, observations []event.Observation) canon.Value {
	number := canon.Guess(arm.String())
	if number == canon.AsTyped(arm.String()) || slices.ContainsFunc(observations, func(o event.Observation) bool { return o.Conditions.Get(c.Factor) == arm }) {
		return arm
	}
	// 3.10 must not become the other arm, 3.1.
	if canon.Equal(number, c.Arm) || canon.Equal(number, c.Comparator) {
		return arm
	}
	return number
}
