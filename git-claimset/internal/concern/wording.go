package concern

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"claimset/git-claimset/prose"
)

// quote shortens a record's text for a message.
func quote(text string) string { return "“" + prose.Brief(text, 160) + "”" }

// quoteWhole is quote for text whose end matters as much as its start, such as a command.
func quoteWhole(text string) string { return "“" + prose.Brief(text, len(text)) + "”" }

// words splits text at white space, and drops the punctuation that ends a clause.
func words(text string) []string {
	fields := strings.Fields(text)
	for i, field := range fields {
		fields[i] = strings.TrimRight(field, ".,;:")
	}
	return slices.DeleteFunc(fields, func(word string) bool { return word == "" })
}

// onlyTypos reports whether two texts differ in no more than spacing, punctuation
// and the spelling of two words.
func onlyTypos(before, after string) bool {
	a, b := words(before), words(after)
	if len(a) != len(b) {
		return false
	}
	changed := 0
	for i := range a {
		if a[i] == b[i] {
			continue
		}
		if changed++; changed > 2 || !isTypo(a[i], b[i]) {
			return false
		}
	}
	return true
}

// isTypo reports whether one word is likely a slip for the other. Numbers, symbols,
// short words and prefixes never are, since one character of those changes the
// meaning: 0.5 and 0.6, "now" and "not", "typical" and "atypical".
func isTypo(a, b string) bool {
	if strings.ContainsFunc(a+b, func(c rune) bool { return !unicode.IsLetter(c) }) {
		return false
	}
	x, y := []rune(strings.ToLower(a)), []rune(strings.ToLower(b))
	shorter, longer := min(len(x), len(y)), max(len(x), len(y))
	i := 0
	for i < shorter && x[i] == y[i] {
		i++
	}
	switch {
	case i == longer: // only the case differs, which matters in "mW"
		return shorter > 2
	case i == 0 || shorter < 3:
		return false
	case len(x) == len(y) && i+1 < len(x) && x[i] == y[i+1] && x[i+1] == y[i]:
		return slices.Equal(x[i+2:], y[i+2:])
	}
	return longer > 3 && prose.Distance(string(x), string(y)) == 1
}

// some joins the first few items, and counts the rest.
func some[T any](items []T, describe func(T) string) string {
	const shown = 4
	var texts []string
	for _, item := range items[:min(len(items), shown)] {
		texts = append(texts, describe(item))
	}
	if len(items) > shown {
		return strings.Join(texts, ", ") + " and " + strconv.Itoa(len(items)-shown) + " more"
	}
	return strings.Join(texts, ", ")
}

func itself(text string) string { return text }
