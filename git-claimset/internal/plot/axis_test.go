package plot

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

func TestAxisHoldsAnyTwoNumbers(t *testing.T) {
	numbers := []float64{-math.MaxFloat64, -1e9, -1, -5e-324, 0, 5e-324, 1e-300, 0.05, 0.1, math.Nextafter(1, 0), 1, 250, 1e17, math.MaxFloat64}
	for i, low := range numbers {
		for _, high := range numbers[i:] {
			a := AxisOver(low, high)
			for _, x := range []float64{low, high} {
				share, err := strconv.ParseFloat(strings.TrimSuffix(a.At(x), "%"), 64)
				if inside := 0 <= share && share <= 100; err != nil || !inside || len(a.Ticks) > 7 {
					t.Errorf("%g to %g: %g is at %s among %g", low, high, x, a.At(x), a.Ticks)
				}
			}
		}
	}
}
