package prose

import (
	"math"
	"slices"
	"strconv"

	"claimset/git-claimset/canon"
)

const (
	// digits is how many significant digits people see. JSON and the record keep all.
	digits = 4
	// allDigits is enough to tell any two float64 values apart.
	allDigits = 17
)

// Number formats x for people, with about four significant digits: 0.8312,
// 2.92e-05, 12.5. It does not round away digits before the decimal point, so a
// count such as 17182 stays exact.
func Number(x float64) string { return withDigits(x, digits) }

// NumberBeside is like Number, but adds digits until x no longer looks equal to
// any of the others that it differs from. Beside a threshold of 0.05, the value
// 0.0499996 is not shown as 0.05.
func NumberBeside(x float64, others ...float64) string {
	n := digits
	for n < allDigits && slices.ContainsFunc(others, func(y float64) bool { return y != x && withDigits(y, n) == withDigits(x, n) }) {
		n++
	}
	return withDigits(x, n)
}

// Value formats a JSON value for people: a number as NumberBeside does, and anything
// else as it was written.
func Value(v canon.Value, others ...float64) string {
	if x, isNumber := v.Float(); isNumber {
		return NumberBeside(x, others...)
	}
	return v.String()
}

// Unit returns a unit as it is written after a number. That is "" for the unit "1",
// which is UCUM's name for no unit.
func Unit(unit canon.Value) string {
	if text, _ := unit.Text(); text != "1" {
		return text
	}
	return ""
}

// Megabytes formats a number of bytes for people: "12.5 MB".
func Megabytes(size int64) string { return Number(float64(size)/(1<<20)) + " MB" }

func withDigits(x float64, n int) string {
	switch size := math.Abs(x); {
	case x == 0:
		return "0" // and not -0
	case size < 1e15 && size >= math.Pow10(n)-0.5:
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', n, 64)
}
