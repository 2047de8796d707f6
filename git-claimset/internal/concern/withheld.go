package concern

import (
	"slices"

	"claimset/git-claimset/event"
)

// withheldTests says that the count of a claim's tests may be too low. In a published
// copy, a withheld plan does not show what it tested, nor a withheld run what its plan was.
func (f *finder) withheldTests(t *test) {
	if len(t.Runs) == 0 {
		return
	}
	const consequence = ", so the count of its tests may be too low"
	plans := slices.DeleteFunc(slices.Clone(f.withheld), func(plan event.ID) bool { return f.Record.Same(plan, t.ID()) })
	if len(plans) > 0 {
		f.add(t, Note, Unchecked, plans, "another test of this claim may be hidden in a withheld plan: %s"+consequence, some(plans, func(plan event.ID) string { return string(plan) }))
	}
	for _, c := range t.claims() {
		if others := slices.DeleteFunc(slices.Clone(f.otherTests(c)), func(other claim) bool { return !other.mayHaveRun() }); len(others) > 0 {
			f.add(t, Note, Unchecked, plansOf(others), "a withheld run may have tested this claim under %s"+consequence, some(others, claim.String)).about(c.hypothesis())
		}
	}
}

// mayHaveRun reports whether a plan that shows no run may have one that is withheld.
func (t *test) mayHaveRun() bool { return len(t.Runs) == 0 && t.Obscured() }

// withheldVerdicts returns the recorded verdict of each other test of c's hypothesis whose
// plan or runs are withheld. It shows that there was such a test, and how it ended.
func (f *finder) withheldVerdicts(c claim) (verdicts []*event.Event) {
	r := f.Record
	seen := map[event.ID]bool{r.Root(c.ID()): true}
	for _, e := range f.about(c.hypothesis(), event.TypeStatus) {
		plan := event.As[event.Status](e).Plan
		if plan == "" || seen[r.Root(plan)] {
			continue
		}
		seen[r.Root(plan)] = true
		if other := r.Test(plan); other != nil && other.Obscured() && (other.Version.Withheld() || len(other.Runs) == 0) {
			verdicts = append(verdicts, e)
		}
	}
	return verdicts
}

// countWithheld adds to a turn the tests that only their verdicts show, and reports each.
// Whether a void one was really fixed cannot be told, so that is only a note.
func (f *finder) countWithheld(c claim, turn Turn) Turn {
	if len(c.runs) == 0 {
		return turn
	}
	for _, e := range f.withheldVerdicts(c) {
		status, earlier := event.As[event.Status](e), f.Record.Before(e.ID, c.runs[0].ID)
		if turn.Of++; earlier {
			turn.Number++
		}
		against := earlier && status.To == event.NotSupported && c.verdict().Result() == event.Supported && f.Record.Test(status.Plan).Void() == nil
		f.add(c.test, seriousIf(against), TestedAgain, ids(status.Plan, e.ID), "%s was also tested under %s, whose plan or run is withheld, and %s records the outcome %s",
			c.hypothesis(), status.Plan, e.ID, status.To).about(c.hypothesis())
	}
	return turn
}
