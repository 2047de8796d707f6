// Package power works out how many units a test needs, and whether a planned test
// is likely to decide anything, from a pilot run or from numbers.
package power

import (
	"errors"
	"fmt"
	"math"

	"claimset/git-claimset/internal/compare"
	"claimset/git-claimset/internal/stats"
	"claimset/git-claimset/prose"
)

// A Question describes a t-test whose size is wanted.
type Question struct {
	// Effect is the smallest difference worth finding.
	Effect float64 `json:"effect"`
	// SD is that of the values in one arm or, if Paired, of the differences.
	SD       float64 `json:"sd"`
	Paired   bool    `json:"paired"`
	Alpha    float64 `json:"alpha"`
	OneSided bool    `json:"one_sided"`
	Power    float64 `json:"power"`
}

// An Answer is the size of a test.
type Answer struct {
	// N is the number of units in each arm, which is the number of pairs if they are paired.
	N int `json:"n"`
	// Achieved is the power with N units, at least what was asked for.
	Achieved float64 `json:"achieved_power"`
	Question
	// Pilot says where SD came from, if it was not given.
	Pilot *Pilot `json:"pilot,omitempty"`
}

// Answer returns the fewest units that give the power.
func (q Question) Answer() (Answer, error) {
	d := stats.Design{Effect: math.Abs(q.Effect) / q.SD, Alpha: q.Alpha, Paired: q.Paired}
	if q.OneSided {
		d.Alpha *= 2
	}
	within := func(x, low, high float64) bool { return x > low && x < high } // and so not NaN
	switch {
	case !within(q.SD, 0, math.Inf(1)):
		return Answer{}, errors.New("the standard deviation must be a number above zero")
	case !within(math.Abs(q.Effect), 0, math.Inf(1)):
		return Answer{}, errors.New("the effect must be a number other than zero")
	case !within(d.Alpha, 0, 1):
		return Answer{}, errors.New("alpha must be between 0 and 1, or below 0.5 in a one-sided test")
	case !within(q.Power, 0, 1):
		return Answer{}, errors.New("the power must be between 0 and 1, such as 0.8")
	}
	n, ok := d.Units(q.Power)
	if !ok {
		return Answer{}, fmt.Errorf("so small an effect needs more than %d units", stats.MaxUnits)
	}
	return Answer{N: n, Achieved: d.Power(n), Question: q}, nil
}

// Lines returns the answer as text.
func (a Answer) Lines() []string {
	size, test, spread, sides := prose.Count(a.N, "unit")+" in each arm", "two-sample", "within an arm", "two-sided"
	if a.Paired {
		size, test, spread = prose.Count(a.N, "unit")+", each in both arms", "paired", "of the differences"
	}
	if a.OneSided {
		sides = "one-sided"
	}
	lines := []string{size,
		fmt.Sprintf("  power %.3g to find a difference of %g, by a %s %s t-test at alpha %g", a.Achieved, math.Abs(a.Effect), sides, test, a.Alpha),
		fmt.Sprintf("  standard deviation %s: %.4g", spread, a.SD),
	}
	if p := a.Pilot; p != nil {
		lines[2] += fmt.Sprintf(", from %s of %q in %s", prose.Count(p.Units, "unit"), p.Result, p.Run)
	}
	return lines
}

// Warnings returns the reasons to use more units than N.
func (a Answer) Warnings() (warnings []string) {
	const few = 10
	if a.N < compare.MinUnits {
		warnings = append(warnings, fmt.Sprintf("use at least %d units, since run --compare gives no interval for fewer", compare.MinUnits))
	}
	if a.Pilot != nil && a.Pilot.Across != "" {
		warnings = append(warnings, fmt.Sprintf("each value of %s was taken as one unit; if those are not repetitions of one measurement, this size is wrong, and the pilot needs several seeds", a.Pilot.Across))
	}
	if a.Pilot != nil && a.Pilot.Units < few {
		warnings = append(warnings, fmt.Sprintf("a standard deviation from %d units is rough, and the test may need more units than this", a.Pilot.Units))
	}
	return warnings
}
