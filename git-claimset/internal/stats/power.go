package stats

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/mathext"
)

// MaxUnits is the largest sample size that Units tries.
const MaxUnits = 100_000_000

// A Design is a t-test that is yet to be made.
type Design struct {
	// Effect is the true difference, in standard deviations. It is positive.
	Effect float64
	// Alpha is two-sided. For a one-sided test, give twice that test's alpha.
	Alpha float64
	// Paired is also for a test of one sample. Otherwise there are two arms of equal size.
	Paired bool
}

// Power returns the chance of a significant result in the direction of the
// effect, with n units in each arm.
func (d Design) Power(n int) float64 {
	df, shift := float64(n-1), d.Effect*math.Sqrt(float64(n))
	if !d.Paired {
		df, shift = 2*df, shift/math.Sqrt2
	}
	// The upper tail of the noncentral t is a weighted sum of beta functions (Lenth
	// 1989, Algorithm AS 243). The weights vanish far from k = shift².
	shift = min(shift, 1e3) // which bounds the work, and can only understate the power
	x, lambda := mathext.InvRegIncBeta(df/2, 0.5, d.Alpha), shift*shift/2
	spread, sum := 15*shift+40, 0.0
	for k := max(0, math.Floor(shift*shift-spread)); k < shift*shift+spread; k++ {
		logGamma, _ := math.Lgamma(k/2 + 1)
		logWeight := -lambda - logGamma
		if k > 0 {
			logWeight += k / 2 * math.Log(lambda)
		}
		sum += math.Exp(logWeight) * mathext.RegIncBeta(df/2, (k+1)/2, x)
	}
	return min(sum/2, 1)
}

// Units returns the fewest units in each arm that give a power, and whether
// MaxUnits are enough.
func (d Design) Units(power float64) (n int, ok bool) {
	enough := 2
	for d.Power(enough) < power {
		if enough == MaxUnits {
			return 0, false
		}
		enough = min(2*enough, MaxUnits)
	}
	return 2 + sort.Search(enough-2, func(i int) bool { return d.Power(2+i) >= power }), true
}
