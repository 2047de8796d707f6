package prose

import (
	"math"
	"testing"
)

func TestNumber(t *testing.T) {
	for x, want := range map[float64]string{
		0.83124999: "0.8312", 2.91999999999e-05: "2.92e-05", 0.00012345678: "0.0001235", 12.5: "12.5", -3: "-3",
		1000: "1000", 9999.7: "10000", 17182: "17182", 1234567.8: "1234568", 4.412e34: "4.412e+34", math.Copysign(0, -1): "0",
	} {
		if got := Number(x); got != want {
			t.Errorf("Number(%v) = %s, want %s", x, got, want)
		}
	}
}

func TestNumberBeside(t *testing.T) {
	for _, c := range []struct {
		x, other float64
		want     string
	}{
		{0.0499996, 0.05, "0.0499996"}, {0.05, 0.05, "0.05"}, {0.031234, 0.05, "0.03123"}, {20000.25, 20000, "20000.2"},
	} {
		if got := NumberBeside(c.x, c.other); got != c.want {
			t.Errorf("NumberBeside(%v, %v) = %s, want %s", c.x, c.other, got, c.want)
		}
	}
}
