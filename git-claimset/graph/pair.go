package graph

import (
	"math"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A pair is a result of an original run, and the rerun's result with the same
// variable and conditions. rerun.Observation is nil if there is no such result.
type pair struct{ original, rerun decision.Candidate }

// pairResults returns a pair for each original result, and the rerun's results that
// are left over. Repeated subjects are paired in order.
func pairResults(original, rerun []decision.Candidate) (pairs []pair, extra []decision.Candidate) {
	unpaired := map[string][]int{}
	for i, c := range original {
		subject := c.Subject()
		pairs, unpaired[subject] = append(pairs, pair{original: c}), append(unpaired[subject], i)
	}
	for _, c := range rerun {
		subject := c.Subject()
		if waiting := unpaired[subject]; len(waiting) > 0 {
			pairs[waiting[0]].rerun, unpaired[subject] = c, waiting[1:]
		} else {
			extra = append(extra, c)
		}
	}
	return pairs, extra
}

// agrees reports whether the rerun's value differs from the original by no more
// than a fraction of the original. Values that are not numbers must be equal.
func (p pair) agrees(tolerance float64) bool {
	if p.rerun.Observation == nil {
		return false
	}
	a, isNumber := p.original.Value.Float()
	b, alsoNumber := p.rerun.Value.Float()
	return canon.Equal(p.original.Value, p.rerun.Value) || isNumber && alsoNumber && tolerance > 0 && math.Abs(a-b) <= tolerance*math.Abs(a)
}

// countedResults returns a test of whether a rerun must agree with a result of the
// original. Where the original decides a plan with a computed rule, only the results
// that the rule reads count, so that a wall time can differ. Otherwise all count that
// the rerun was not told to ignore.
func countedResults(r *record.Record, original *event.Event, rerun *event.Run) func(decision.Candidate) bool {
	var read []event.ID
	if t := decidedBy(r, original); t != nil {
		for _, b := range t.Bindings() {
			for _, match := range b.Matches {
				read = append(read, match.ID)
			}
		}
	}
	return func(c decision.Candidate) bool {
		return slices.Contains(read, c.ID) || len(read) == 0 && !rerun.Ignores(c.Name())
	}
}

// decidedBy returns the test that a run helps to decide, or nil.
func decidedBy(r *record.Record, run *event.Event) *record.Test {
	if t := r.Test(event.As[event.Run](run).Plan); t != nil && t.Decided() && slices.Contains(t.Runs, run) {
		return t
	}
	return nil
}
