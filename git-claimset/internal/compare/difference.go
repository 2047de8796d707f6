package compare

import (
	"fmt"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/stats"
)

// These prefixes, and decision.DifferencePrefix, name the results of comparing a variable.
const (
	unitsPrefix    = "units of " + decision.DifferencePrefix
	unpairedPrefix = "unpaired " + unitsPrefix
	pPrefix        = "p-value of " + decision.DifferencePrefix
	armMeanPrefix  = "arm mean of "
	armSDPrefix    = "arm sd of "
	armUnitsPrefix = "arm n of "
)

// IsDerived reports whether a variable is one that a comparison records for a
// contrast, with the comparator among its conditions.
func IsDerived(variable string) bool {
	return hasPrefix(variable, decision.DifferencePrefix, unitsPrefix, pPrefix)
}

// DescribesArm reports whether a variable is one that a comparison records for each arm.
func DescribesArm(variable string) bool {
	return hasPrefix(variable, armMeanPrefix, armSDPrefix, armUnitsPrefix)
}

// IsSupplementary reports whether a variable is a p-value or describes an arm.
// Comparisons made by earlier releases lack these.
func IsSupplementary(variable string) bool {
	return DescribesArm(variable) || hasPrefix(variable, pPrefix)
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// A Difference is the comparison of one variable under one set of other conditions.
type Difference struct {
	event.Observation
	Paired bool `json:"paired"`
	// Units counts the pairs, or else the units of both arms together.
	Units int `json:"units"`
	// Unpaired counts the units that were left out because only one arm has them.
	Unpaired int `json:"unpaired,omitempty"`
	// P is the two-sided, uncorrected p-value for a difference of zero. It is
	// empty if there is no interval.
	P canon.Value `json:"p,omitempty"`
	// Arms describes the arm and the comparator, each with all its units.
	Arms []Arm `json:"arms"`

	estimate stats.Estimate
}

// An Arm describes the values on one side of a difference.
type Arm struct {
	Conditions canon.Value `json:"conditions"`
	Mean       canon.Value `json:"mean"`
	SD         canon.Value `json:"sd,omitempty"` // empty for a single unit
	N          int         `json:"n"`
}

func describeArm(conditions canon.Object, sample []float64) Arm {
	s := stats.Summarise(sample)
	finite := func(f float64) canon.Value {
		if v := canon.Float(f); v.Finite() {
			return v
		}
		return ""
	}
	return Arm{canon.Marshal(conditions), finite(s.Mean), finite(s.SD), s.N}
}

// SE returns the standard error of the difference.
func (d Difference) SE() float64 { return d.estimate.SE }

func (d *Difference) setInterval(level float64) {
	e := d.estimate
	margin := e.Margin(level)
	d.Interval = canon.Marshal(canon.Object{{Key: "level", Value: canon.Float(level)},
		{Key: "lower", Value: canon.Float(e.Value - margin)}, {Key: "upper", Value: canon.Float(e.Value + margin)}})
}

func (d Difference) result(prefix string, value, unit, conditions canon.Value) event.Observation {
	name := prefix + strings.TrimPrefix(d.Variable, decision.DifferencePrefix)
	return event.Observation{Named: event.Named{Variable: name}, Value: value, Unit: unit, Conditions: conditions}
}

// Results returns the difference, and its counts as results of their own.
func (d Difference) Results() []event.Observation {
	all := []event.Observation{d.Observation, d.result(unitsPrefix, canon.Int(d.Units), "", d.Conditions)}
	if d.Unpaired > 0 {
		all = append(all, d.result(unpairedPrefix, canon.Int(d.Unpaired), "", d.Conditions))
	}
	return all
}

// supplementary returns the p-value and the description of each arm as results.
// One that could not be computed has no value.
func (d Difference) supplementary() []event.Observation {
	all := []event.Observation{d.result(pPrefix, d.P, "", d.Conditions)}
	for _, a := range d.Arms {
		all = append(all, d.result(armMeanPrefix, a.Mean, d.Unit, a.Conditions), d.result(armSDPrefix, a.SD, d.Unit, a.Conditions),
			d.result(armUnitsPrefix, canon.Int(a.N), "", a.Conditions))
	}
	return all
}

func (d Difference) String() string {
	short := func(v canon.Value) string {
		f, _ := v.Float()
		return strconv.FormatFloat(f, 'g', 5, 64)
	}
	interval, method := "no interval", "Welch"
	if d.Interval != "" {
		level := decision.Percent(decision.LevelOf(&d.Observation))
		interval = fmt.Sprintf("%s CI %s to %s", level, short(d.Interval.Get("lower")), short(d.Interval.Get("upper")))
	}
	if d.Paired {
		method = "paired"
	}
	return fmt.Sprintf("%s = %s, %s (%s, n = %d)", d.Label(), short(d.Value), interval, method, d.Units)
}
