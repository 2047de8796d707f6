// Package stats has the statistics behind comparisons and sample sizes: Student's
// t, Holm's correction, and power. The t distribution comes from the incomplete
// beta function, since package distuv would link all of gonum's linear algebra.
package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// A Summary describes a sample. SD is NaN if there is only one value.
type Summary struct {
	Mean, SD float64
	N        int
}

// Summarise describes a sample, which must not be empty.
func Summarise(sample []float64) Summary {
	var mean, squares float64
	n := float64(len(sample))
	for _, x := range sample {
		mean += x - sample[0] // so that the mean of equal values is exact
	}
	mean = sample[0] + mean/n
	for _, x := range sample {
		squares += (x - mean) * (x - mean)
	}
	return Summary{mean, math.Sqrt(squares / (n - 1)), len(sample)}
}

// SE returns the standard error of the mean.
func (s Summary) SE() float64 { return s.SD / math.Sqrt(float64(s.N)) }

// Interval returns the confidence interval of the mean at a level such as 0.95.
// The sample must have at least two values.
func (s Summary) Interval(level float64) (lower, upper float64) {
	margin := s.estimate().Margin(level)
	return s.Mean - margin, s.Mean + margin
}

func (s Summary) estimate() Estimate { return Estimate{s.Mean, s.SE(), float64(s.N - 1)} }

// An Estimate is a mean or a difference of means, with its standard error and degrees of freedom.
type Estimate struct{ Value, SE, DF float64 }

// Paired estimates the mean of a[i] − b[i].
func Paired(a, b []float64) Estimate {
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i] - b[i]
	}
	return Summarise(differences).estimate()
}

// Welch estimates the mean of a minus the mean of b, without assuming equal variances.
func Welch(a, b []float64) Estimate {
	sa, sb := Summarise(a), Summarise(b)
	varA, varB := sa.SE()*sa.SE(), sb.SE()*sb.SE()
	share := varA / (varA + varB)
	df := 1 / (share*share/float64(sa.N-1) + (1-share)*(1-share)/float64(sb.N-1))
	return Estimate{sa.Mean - sb.Mean, math.Sqrt(varA + varB), df}
}

// Margin returns half the width of the confidence interval at a level such as 0.95.
func (e Estimate) Margin(level float64) float64 {
	if e.SE == 0 || math.IsNaN(e.DF) {
		return e.SE
	}
	x := mathext.InvRegIncBeta(e.DF/2, 0.5, 1-level)
	return e.SE * math.Sqrt(e.DF*(1-x)/x)
}

// P returns the two-sided p-value for the hypothesis that the true value is null.
func (e Estimate) P(null float64) float64 {
	switch {
	case e.Value == null:
		return 1
	case e.SE == 0:
		return 0
	}
	t := (e.Value - null) / e.SE
	return mathext.RegIncBeta(e.DF/2, 0.5, e.DF/(e.DF+t*t))
}

// Holm returns the significance level that Holm's procedure gives each p-value,
// so that a hypothesis is rejected exactly if its p-value is below its level.
// The smallest gets alpha/m, the next alpha/(m−1), and so on. After the first
// that is not rejected, the rest keep its level.
func Holm(p []float64, alpha float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(p[i], p[j]) })
	levels, remaining := make([]float64, len(p)), len(p)
	for _, i := range order {
		if levels[i] = alpha / float64(remaining); p[i] < levels[i] {
			remaining--
		}
	}
	return levels
}
