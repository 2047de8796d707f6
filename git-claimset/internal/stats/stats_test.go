package stats

import (
	"math"
	"testing"
)

func TestQuantilesOfT(t *testing.T) {
	for df, want := range map[float64]float64{2: 4.303, 4: 2.776, 30: 2.042, 120: 1.980, 1e6: 1.960} {
		if got := (Estimate{SE: 1, DF: df}).Margin(0.95); math.Abs(got-want) > 5e-4 {
			t.Errorf("%v degrees of freedom: got %v, want %v", df, got, want)
		}
	}
}
