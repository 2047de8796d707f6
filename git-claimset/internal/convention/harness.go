package convention

import (
	"strings"

	"claimset/git-claimset/event"
)

const harnessPrefix = "harness: "

// MarkHarness records in q's channel that an event in a person's name was written
// from inside a coding agent's harness. Any channel that q has is kept after it.
func MarkHarness(q *event.Quoted, harness string) {
	if HarnessOf(*q) == "" {
		q.Channel = strings.TrimSuffix(harnessPrefix+harness+"; "+q.Channel, "; ")
	}
}

// HarnessOf returns the harness that MarkHarness recorded in q, or "".
func HarnessOf(q event.Quoted) string {
	rest, marked := strings.CutPrefix(q.Channel, harnessPrefix)
	if !marked {
		return ""
	}
	harness, _, _ := strings.Cut(rest, "; ")
	return harness
}
