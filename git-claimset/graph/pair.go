package graph

import (
	"math"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
)

// A pair is a result of an original run, and a rerun's result on the same
// subject; that has no Observation if the rerun gave none.
type pair struct{ original, again decision.Candidate }

// pairUp returns a pair for each original result, and the rerun's results that
// are left over. Repeated subjects are paired in order.
func pairUp(original, rerun []decision.Candidate) (pairs []pair, extra []decision.Candidate) {
	unpaired := map[string][]int{}
	for i, c := range original {
		subject := c.Subject()
		pairs, unpaired[subject] = append(pairs, pair{original: c}), append(unpaired[subject], i)
	}
	for _, c := range rerun {
		subject := c.Subject()
		if waiting := unpaired[subject]; len(waiting) > 0 {
			pairs[waiting[0]].again, unpaired[subject] = c, waiting[1:]
		} else {
			extra = append(extra, c)
		}
	}
	return pairs, extra
}

// agrees reports whether the rerun's value differs from the original by no more
// than a fraction of the original. Values that are not numbers must be equal.
func (p pair) agrees(tolerance float64) bool {
	if p.again.Observation == nil {
		return false
	}
	a, isNumber := p.original.Value.Float()
	b, alsoNumber := p.again.Value.Float()
	return canon.Equal(p.original.Value, p.again.Value) || isNumber && alsoNumber && tolerance > 0 && math.Abs(a-b) <= tolerance*math.Abs(a)
}
