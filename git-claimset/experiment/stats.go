package experiment

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// level is the confidence level of every interval.
const level = 0.95

// An estimate is a difference of means, with what Student's t needs to know of it.
type estimate struct{ value, se, df float64 }

// meanOf returns the mean of a sample, and the square of its standard error.
func meanOf(sample []float64) (mean, variance float64) {
	n := float64(len(sample))
	for _, x := range sample {
		mean += x - sample[0] // so that equal values have exactly their own mean
	}
	mean = sample[0] + mean/n
	for _, x := range sample {
		variance += (x - mean) * (x - mean)
	}
	return mean, variance / (n - 1) / n
}

// paired estimates the mean of a[i] − b[i].
func paired(a, b []float64) estimate {
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i] - b[i]
	}
	mean, variance := meanOf(differences)
	return estimate{mean, math.Sqrt(variance), float64(len(a) - 1)}
}

// welch estimates the mean of a less that of b, without taking their variances as equal.
func welch(a, b []float64) estimate {
	meanA, varA := meanOf(a)
	meanB, varB := meanOf(b)
	share := varA / (varA + varB)
	df := 1 / (share*share/float64(len(a)-1) + (1-share)*(1-share)/float64(len(b)-1))
	return estimate{meanA - meanB, math.Sqrt(varA + varB), df}
}

// margin returns half the width of the confidence interval. The quantile of t
// comes from the beta function, since package distuv would bring in all of
// gonum's linear algebra.
func (e estimate) margin() float64 {
	if e.se == 0 || math.IsNaN(e.df) {
		return e.se
	}
	x := mathext.InvRegIncBeta(e.df/2, 0.5, 1-level)
	return e.se * math.Sqrt(e.df*(1-x)/x)
}
