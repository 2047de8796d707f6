// Package stats has the statistics behind comparisons.
package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// An Estimate is a difference of means, with its standard error and degrees of freedom.
type Estimate struct{ Value, SE, DF float64 }

// meanOf returns the mean of a sample, and the square of its standard error.
func meanOf(sample []float64) (mean, variance float64) {
	n := float64(len(sample))
	for _, x := range sample {
		mean += x - sample[0] // so that the mean of equal values is exact
	}
	mean = sample[0] + mean/n
	for _, x := range sample {
		variance += (x - mean) * (x - mean)
	}
	return mean, variance / (n - 1) / n
}

// Paired estimates the mean of a[i] − b[i].
func Paired(a, b []float64) Estimate {
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i] - b[i]
	}
	mean, variance := meanOf(differences)
	return Estimate{mean, math.Sqrt(variance), float64(len(a) - 1)}
}

// Welch estimates the mean of a minus the mean of b, without assuming equal variances.
func Welch(a, b []float64) Estimate {
	meanA, varA := meanOf(a)
	meanB, varB := meanOf(b)
	share := varA / (varA + varB)
	df := 1 / (share*share/float64(len(a)-1) + (1-share)*(1-share)/float64(len(b)-1))
	return Estimate{meanA - meanB, math.Sqrt(varA + varB), df}
}

// Margin returns half the width of the confidence interval at a level such as
// 0.95. The quantile of t comes from the beta function, since package distuv
// would link all of gonum's linear algebra.
func (e Estimate) Margin(level float64) float64 {
	if e.SE == 0 || math.IsNaN(e.DF) {
		return e.SE
	}
	x := mathext.InvRegIncBeta(e.DF/2, 0.5, 1-level)
	return e.SE * math.Sqrt(e.DF*(1-x)/x)
}
