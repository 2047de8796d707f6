// Package condition holds what sweeps, comparisons and results files must agree
// on about the conditions of a result.
package condition

import (
	"encoding/csv"
	"errors"
	"strings"

	"claimset/git-claimset/canon"
)

// Comparator is the specification's condition for the other side of a difference.
const Comparator = "comparator"

// Key returns a map key that is equal for values that name the same arm or
// unit, such as 1, 1.0 and "1". The version "3.10" is not 3.1.
func Key(v canon.Value) string {
	if exact, isNumber := canon.AsTyped(v.String()).Exact(); isNumber && v.String() != "true" && v.String() != "false" {
		return exact.RatString()
	}
	return v.String()
}

// Split splits a list of values at a separator. A value may contain the separator
// within double quotes, or within brackets as in [8,8]. No value may be empty.
func Split(list string, separator rune) ([]string, error) {
	reader := csv.NewReader(strings.NewReader(quoteBrackets(strings.ReplaceAll(list, "\n", " "), separator)))
	reader.Comma, reader.TrimLeadingSpace = separator, true
	words, err := reader.Read()
	for i := range words {
		if words[i] = strings.TrimSpace(words[i]); words[i] == "" {
			return nil, errors.New("a value is empty")
		}
	}
	return words, err
}

// quoteBrackets puts each value that has brackets in CSV's quotes. A list whose
// brackets do not pair up is returned as it is.
func quoteBrackets(list string, separator rune) string {
	var values []string
	start, depth, quoted, bracketed := 0, 0, false, false
	for i, r := range list + string(separator) {
		switch {
		case r == '"':
			quoted = !quoted
		case quoted:
		case strings.ContainsRune("([{", r):
			depth, bracketed = depth+1, true
		case strings.ContainsRune(")]}", r):
			depth--
		case r == separator && depth == 0:
			value := list[start:i]
			if bracketed {
				value = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
			}
			values, start, bracketed = append(values, value), i+1, false
		}
	}
	if depth != 0 || quoted {
		return list
	}
	return strings.Join(values, string(separator))
}
