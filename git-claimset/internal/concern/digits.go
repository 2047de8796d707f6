package concern

import (
	"math"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
)

// Values with this many digits are taken not to agree by chance: for one variable
// under the same conditions, and under any name.
const (
	unlikelyDigits = 4
	uniqueDigits   = 8
)

// digits measures how unlikely it is that another run gives a value by chance. It counts
// the significant digits, or those of the numerator if the value is a simple fraction: an
// accuracy of 69 in 72 is written with sixteen digits, but other seeds often give it too.
func digits(value canon.Value) int {
	written := writtenDigits(value)
	if written < uniqueDigits {
		return written
	}
	x, _ := value.Float()
	if numerator, ok := numeratorOf(math.Abs(x)); ok {
		return min(written, len(strconv.FormatFloat(numerator, 'f', 0, 64)))
	}
	return written
}

// writtenDigits counts the significant digits of a number.
func writtenDigits(value canon.Value) int {
	number, ok := value.Float()
	if !ok || number == 0 || number == 1 {
		return 0
	}
	mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(number), 'e', -1, 64), "e")
	return len(strings.Replace(mantissa, ".", "", 1))
}

// numeratorOf looks for a fraction that x is the rounding of, among the convergents of its
// continued fraction. It stops at terms so large that any number would have such a fraction.
func numeratorOf(x float64) (float64, bool) {
	tolerance := 1e-14
	if float64(float32(x)) == x { // computed in single precision, as on a GPU
		tolerance = 1e-7
	}
	p, q, lastP, lastQ := math.Floor(x), 1.0, 1.0, 0.0
	for rest := x - p; p*q*tolerance < 0.01; {
		if math.Abs(p/q-x) <= x*tolerance {
			return p, true
		}
		var term float64
		term, rest = math.Modf(1 / rest)
		p, q, lastP, lastQ = term*p+lastP, term*q+lastQ, p, q
	}
	return 0, false
}
