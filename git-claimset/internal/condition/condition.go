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
// unit, such as 1, 1.0 and "1".
func Key(v canon.Value) string {
	if exact, isNumber := canon.Guess(v.String()).Exact(); isNumber && v.String() != "true" && v.String() != "false" {
		return exact.RatString()
	}
	return v.String()
}

// Split splits a list of values at a separator. A value in double quotes may
// contain the separator. No value may be empty.
func Split(list string, separator rune) ([]string, error) {
	reader := csv.NewReader(strings.NewReader(strings.ReplaceAll(list, "\n", " ")))
	reader.Comma, reader.TrimLeadingSpace = separator, true
	words, err := reader.Read()
	for i := range words {
		if words[i] = strings.TrimSpace(words[i]); words[i] == "" {
			return nil, errors.New("a value is empty")
		}
	}
	return words, err
}
