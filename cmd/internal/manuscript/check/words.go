package check

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// A wordSet holds the words of a text in lower case, and each run of up to three
// of them joined, so that "SST-2" and "AG News" are found as sst2 and agnews.
type wordSet map[string]bool

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// squash returns a name as a wordSet holds it.
func squash(name string) string { return strings.Join(words(name), "") }

func wordsOf(text string) wordSet {
	set := wordSet{}
	all := words(text)
	for i := range all {
		for n := 1; n <= 3 && i+n <= len(all); n++ {
			set[strings.Join(all[i:i+n], "")] = true
		}
	}
	return set
}

// has reports whether the text has a word, or its plural.
func (s wordSet) has(word string) bool {
	return s[word] || s[word+"s"] || s[strings.TrimSuffix(word, "s")]
}

// hasAny reports whether the text has any of the words in a list separated by spaces.
func (s wordSet) hasAny(list string) bool { return slices.ContainsFunc(strings.Fields(list), s.has) }

var commonWords = wordsOf(`the and for per with without from than that this are was were has have its their each all not
	arm mean difference number value rate against`)

// smallWords can be the value of a setting, but in a sentence they seldom are: "on" in "accuracy on iris".
var smallWords = wordsOf("a all in no on with without")

// keywords returns the words that tell a name or a statement from others.
func keywords(text string) []string {
	return slices.DeleteFunc(words(text), func(word string) bool { return len(word) < 3 || commonWords[word] })
}

// unitNames gives the usual symbol for other ways to write a unit.
var unitNames = map[string]string{
	"by": "b", "byte": "b", "bytes": "b", "second": "s", "seconds": "s", "sec": "s", "milliseconds": "ms", "minutes": "min", "hours": "h",
	"joules": "j", "watts": "w", "megabytes": "mb", "gigabytes": "gb",
}

// suffixUnits are the units that a variable's name may end in, as latency_ms does.
var suffixUnits = strings.Fields("ns us ms s min h b kb mb gb kib mib gib j w kwh hz mm cm km kg mg")

// unitOf returns the symbol of the unit that a value is in, or "".
func unitOf(v *value) string {
	if unit := strings.ToLower(v.unit); unit != "" {
		return cmp.Or(unitNames[unit], unit)
	}
	parts := words(v.variable)
	if len(parts) < 2 {
		return ""
	}
	last := parts[len(parts)-1]
	if last = cmp.Or(unitNames[last], last); slices.Contains(suffixUnits, last) {
		return last
	}
	return ""
}
