package page

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"claimset/git-claimset/decision"
)

func TestAxisHoldsAnyTwoNumbers(t *testing.T) {
	numbers := []float64{-math.MaxFloat64, -1e9, -1, -5e-324, 0, 5e-324, 1e-300, 0.05, 0.1, math.Nextafter(1, 0), 1, 250, 1e17, math.MaxFloat64}
	for i, low := range numbers {
		for _, high := range numbers[i:] {
			a := axisOver(low, high)
			for _, x := range []float64{low, high} {
				share, err := strconv.ParseFloat(strings.TrimSuffix(a.At(x), "%"), 64)
				if inside := 0 <= share && share <= 100; err != nil || !inside || len(a.Ticks) > 7 {
					t.Errorf("%g to %g: %g is at %s among %g", low, high, x, a.At(x), a.Ticks)
				}
			}
		}
	}
}

func TestThresholds(t *testing.T) {
	bound := []decision.Binding{{Name: "a", Value: "1"}, {Name: "b", Value: "8"}}
	for text, want := range map[string][]float64{"a < 8": {8}, "abs(a) < 2": {-2, 2}, "a < b / 2": {4}, "a < b": nil, "a + b < 3": nil} {
		if got := thresholds(decision.Rule{Supported: text}, "a", bound); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
