// Package prose formats counts, numbers and shortened text for messages. It knows
// nothing of records, so any package may use it.
package prose

import (
	"fmt"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// maxRemarks is how many remarks Abridge keeps.
const maxRemarks = 20

// Count returns a number with its noun: "1 run", "2 runs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Brief puts text on one line, and shortens it to at most width characters.
func Brief(text string, width int) string {
	text = strings.Join(strings.Fields(text), " ")
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return text
}

// Abridge keeps the start of a long list of remarks, and counts the rest.
func Abridge(remarks []string) []string {
	if len(remarks) <= maxRemarks {
		return remarks
	}
	return append(remarks[:maxRemarks:maxRemarks], fmt.Sprintf("and %d more like these", len(remarks)-maxRemarks))
}

// Distance returns the edit distance between two words, for suggesting a correction.
func Distance(typed, meant string) int {
	differ := diffmatchpatch.New()
	return differ.DiffLevenshtein(differ.DiffMain(typed, meant, false))
}
