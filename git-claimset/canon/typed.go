package canon

import "strings"

// AsTyped is like Guess, but keeps as text the words that are valid JSON numbers
// and yet are usually names, which reading as a number would change:
//
//   - a version whose last part ends in zero, such as 3.10 or 1.20;
//   - a short hash that happens to look like an exponent, such as 4412e31.
//
// The usual spellings of quantities stay numbers: 0.10, 2.0, 2.00, 1e-3 and 10e6.
func AsTyped(word string) Value {
	v := Guess(word)
	if v.Kind() == KindNumber && (isVersion(strings.TrimSpace(word)) || isShortHash(strings.TrimSpace(word))) {
		return Text(word)
	}
	return v
}

func isVersion(number string) bool {
	major, minor, _ := strings.Cut(number, ".")
	return allDigits(major) && allDigits(minor) && major != "0" && strings.HasSuffix(minor, "0") && strings.Trim(minor, "0") != ""
}

func isShortHash(number string) bool {
	const shortest = 6
	before, after, _ := strings.Cut(strings.ToLower(number), "e")
	return len(number) >= shortest && allDigits(before) && allDigits(after)
}

func allDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
