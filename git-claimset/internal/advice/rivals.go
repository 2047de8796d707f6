package advice

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// rivalries counts, for each of some hypotheses, its rivals that have not been ruled
// out. Two rivals in one test count twice, since it sets them side by side.
func rivalries(r *record.Record, links record.Links, hypotheses []event.ID) (n int) {
	for _, h := range hypotheses {
		if r.Get(h) == nil {
			continue
		}
		for _, rival := range links.Targets(r.Latest(h).ID, record.RivalOf) {
			if standing, _ := r.Standing(rival); standing.IsOpen() || standing == event.Supported || standing == event.Inconclusive {
				n++
			}
		}
	}
	return n
}

// mostRivalsFirst sorts tests, or hypotheses, by how many rivals they separate.
// It keeps the order of the log among equals.
func mostRivalsFirst[T any](r *record.Record, items []T, hypotheses func(T) []event.ID) []T {
	if len(items) < 2 {
		return items
	}
	links := r.Links()
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int {
		return rivalries(r, links, hypotheses(b)) - rivalries(r, links, hypotheses(a))
	})
}
