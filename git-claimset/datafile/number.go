package datafile

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"claimset/git-claimset/canon"
)

// A decimalMark is the decimal separator that a table uses.
type decimalMark int

const (
	point decimalMark = iota
	comma
)

// numberForms has a pattern for each decimal mark. It captures a number's
// sign, whole part, decimals, exponent and per cent sign. The whole part
// may be grouped in thousands.
var numberForms = sync.OnceValue(func() [2]*regexp.Regexp {
	form := func(decimal, thousands string) *regexp.Regexp {
		return regexp.MustCompile(`^([-+−]?)(\d*|[1-9]\d{0,2}(?:[` + thousands + `'’ \x{a0}\x{202f}]\d{3})+)(` + decimal + `\d*)?(?:[eE]([-+]?\d{1,4}))?(\pZ?%)?$`)
	}
	return [...]*regexp.Regexp{point: form(`\.`, ","), comma: form(",", ".")}
})

// number parses text with this decimal mark. It returns "" if text is not a number.
func (m decimalMark) number(text string) canon.Value {
	if whole, decimals, plain := plainNumber(text); plain && m == point && (whole == "0" || whole[0] != '0') && text != "-0" {
		if decimals == "" {
			return canon.Value(text)
		}
		return canon.Value(text).Compact()
	} else if !mayBeNumber(text) {
		return ""
	}
	parts := numberForms()[m].FindStringSubmatch(text)
	if parts == nil {
		return ""
	}
	sign, whole, decimals, exponent, percent := "", digits(parts[2]), digits(parts[3]), parts[4], parts[5]
	if whole+decimals == "" {
		return ""
	}
	if parts[1] != "" && parts[1] != "+" {
		sign = "-"
	}
	if parts[3]+exponent+percent == "" {
		if whole = strings.TrimLeft(whole, "0"); whole == "" {
			return "0"
		}
		return canon.Value(sign + whole)
	}
	power, _ := strconv.Atoi(exponent) // 0 if there is none
	if percent != "" {
		power -= 2
	}
	f, _ := strconv.ParseFloat(sign+whole+"."+decimals+"e"+strconv.Itoa(power), 64) // too large is infinite
	return canon.Float(f)
}

// plainNumber splits a number such as -12.5. It is much faster than numberForms,
// and nearly all cells have this form.
func plainNumber(text string) (whole, decimals string, ok bool) {
	whole, decimals, hasPoint := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	return whole, decimals, isDigits(whole) && (!hasPoint || isDigits(decimals))
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// mayBeNumber rules out most text by its first character.
func mayBeNumber(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune("0123456789-+−.,", first)
}

// choose returns the number in text, for a table with this mark, or "". It does
// not take the other mark for a thousands separator unless nothing else fits.
func (m decimalMark) choose(text string) canon.Value {
	switch r := readBothWays(text); {
	case r[point] == "" || r[comma] == "" || r[point] == r[comma]:
		return cmp.Or(r[point], r[comma])
	case strings.Contains(text, ",") == (m == comma):
		return r[m]
	}
	return ""
}

func digits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

func looksNumeric(text string) bool { return point.number(text) != "" || comma.number(text) != "" }

// readings holds a cell's value under each decimal mark.
type readings [2]canon.Value

func readBothWays(text string) readings {
	asPoint := point.number(text)
	if !strings.ContainsAny(text, ".,") {
		return readings{asPoint, asPoint}
	}
	if _, decimals, plain := plainNumber(text); plain && len(decimals) != 3 {
		return readings{point: asPoint}
	}
	return readings{point: asPoint, comma: comma.number(text)}
}
