// Package plot draws numbers, as text for a terminal and as SVG. The page's
// interval plots and every plot of curves share its axes.
package plot

import (
	"cmp"
	"fmt"
	"math"

	"claimset/git-claimset/prose"
)

// An Axis runs from the first of its ticks to the last.
type Axis struct{ Ticks []float64 }

// AxisOver returns an axis with round ticks that covers low to high.
func AxisOver(low, high float64) Axis {
	if low == high {
		low, high = min(low, 0), cmp.Or(max(high, 0), max(-low, 1))
	}
	if 0 < low && low < high/2 {
		low = 0 // starting at zero takes little space, and shows proportions
	}
	third := high/3 - low/3
	step := math.Pow(10, math.Floor(math.Log10(third)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if factor*step >= third {
			step *= factor
			break
		}
	}
	from, to := math.Floor(low/step), math.Ceil(high/step)
	if finite := math.Abs(from*step)+math.Abs(to*step) < math.MaxFloat64; !finite || from == to {
		return Axis{[]float64{low, high}} // at the ends of what a float64 can hold
	}
	var a Axis
	for i := range int(to-from) + 1 {
		a.Ticks = append(a.Ticks, (from+float64(i))*step)
	}
	return a
}

// Fraction returns where x lies: 0 at the first tick and 1 at the last.
func (a Axis) Fraction(x float64) float64 {
	low, high := a.Ticks[0], a.Ticks[len(a.Ticks)-1]
	size := max(math.Abs(low), math.Abs(high)) // divided out first, so that high-low cannot overflow
	return (x/size - low/size) / (high/size - low/size)
}

// At returns where x lies as a percentage, so that a drawing can fit any screen
// while its text keeps its size.
func (a Axis) At(x float64) string { return fmt.Sprintf("%.2f%%", 100*a.Fraction(x)) }

// Label formats a tick, with enough digits to tell it from the others.
func (a Axis) Label(tick float64) string { return prose.NumberBeside(tick, a.Ticks...) }
