package manuscript

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Rounding says how numbers are shown. Its zero value gives three significant digits.
type Rounding struct {
	Digits   int  `json:"digits,omitempty" yaml:"digits"`
	Decimals *int `json:"decimals,omitempty" yaml:"decimals"`
	// Percent multiplies by 100. It adds no sign, since a difference is in points.
	Percent bool `json:"percent,omitempty" yaml:"percent"`
}

const (
	defaultDigits = 3
	maxDigits     = 17
)

func (r Rounding) check() error {
	switch {
	case r.Digits != 0 && r.Decimals != nil:
		return errors.New("give digits or decimals, not both")
	case r.Digits < 0 || r.Digits > maxDigits || r.Decimals != nil && (*r.Decimals < 0 || *r.Decimals > maxDigits):
		return fmt.Errorf("digits run from 1 to %d, and decimals from 0", maxDigits)
	}
	return nil
}

// format rounds x, keeping the zeros that show its precision. Unless a precision
// was asked for, a whole number stays whole.
func (r Rounding) format(x float64) string { return r.formatLike(x, x) }

// formatLike rounds x to the decimal place at which it would round model, as a
// standard deviation is rounded like its mean.
func (r Rounding) formatLike(x, model float64) string {
	model = cmp.Or(model, x) // zero has no first digit to count from
	if r.Percent {
		x, model = x*100, model*100
	}
	digits := cmp.Or(r.Digits, defaultDigits)
	_, power, _ := strings.Cut(strconv.FormatFloat(model, 'e', digits-1, 64), "e")
	exponent, _ := strconv.Atoi(power) // FormatFloat wrote it
	decimals := digits - 1 - exponent
	switch {
	case r.Decimals != nil:
		decimals = *r.Decimals
	case r.Digits == 0 && x == math.Trunc(x) && model == math.Trunc(model) && exponent < 15:
		decimals = 0
	case exponent < -4 || exponent >= 9:
		mantissa, power, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits-1, 64), "e")
		exponent, _ = strconv.Atoi(power)
		return mantissa + "e" + strconv.Itoa(exponent)
	case decimals < 0 && r.Digits != 0:
		place := math.Pow10(-decimals)
		x = math.Round(x/place) * place
	}
	text := strconv.FormatFloat(x, 'f', max(decimals, 0), 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}
