package concern

import (
	"cmp"
	"slices"

	"claimset/git-claimset/event"
)

// abandonedFor returns the earlier plans for a claim of t that were never run.
func (f *finder) abandonedFor(t *test) []*test {
	return f.earlierPlans(t, func(other *test) bool { return len(other.runs) == 0 })
}

// voidedFor returns the earlier tests of a claim of t that are void, or that will be once
// t has been run. A plan is voided only after its repeat, but the defect is recorded first.
func (f *finder) voidedFor(t *test) []*test {
	return f.earlierPlans(t, func(other *test) bool {
		return other.void != nil || f.toCome(t) && other.Decided() && len(f.about(other.ID(), event.TypeDeviation)) > 0
	})
}

// earlierPlans returns the wanted plans for a claim of t that its record had before it.
func (f *finder) earlierPlans(t *test, wanted func(*test) bool) (plans []*test) {
	listed := map[*test]bool{}
	for _, c := range t.claims() {
		for _, other := range f.otherTests(c) {
			if other.from == f.here && wanted(other.test) && !listed[other.test] && f.Record.Before(f.Record.Root(other.ID()), f.Record.Root(t.ID())) {
				plans, listed[other.test] = append(plans, other.test), true
			}
		}
	}
	return plans
}

// inherited looks for a void test that was shaped by a look at its answer. Nothing is
// serious about a void plan, so its repeat, which has the same rule, takes the concern over.
func (f *finder) inherited(t *test) {
	for _, earlier := range f.voidedFor(t) {
		if c := f.shapedByLook(earlier); c != nil && len(f.differences(earlier.Version, t.Version)) == 0 {
			f.add(t, Serious, c.Code, c.Events, "this test repeats %s, and keeps its concern: %s", earlier.ID(), c.Message).advice = c.advice
			return
		}
	}
}

// shapedByLook returns the serious change after a look that a test would have if it were not void, or nil.
func (f *finder) shapedByLook(t *test) *Concern {
	if _, known := f.shaped[t]; !known {
		alone, unvoided := &finder{Study: f.Study, index: f.index}, *t
		unvoided.void = nil
		alone.planChanged(&unvoided)
		alone.armsSwapped(&unvoided)
		alone.recoded(&unvoided)
		f.shaped[t] = cmp.Or(slices.DeleteFunc(alone.found, func(c *Concern) bool { return c.Level != Serious })...)
	}
	return f.shaped[t]
}

// addWithdrawn indexes, as plans that were never run, the claims that corrections took out
// of a plan, by naming other hypotheses or by making it exploratory.
func (x *index) addWithdrawn(plan event.ID) {
	s := x.here
	inForce := s.Test(plan)
	var kept []event.ID
	if inForce.Version.Withheld() {
		return
	} else if inForce.Plan.Planned() {
		kept = slices.Clone(inForce.Plan.Hypotheses)
	}
	for _, version := range slices.Backward(s.Chain(plan)) {
		if !s.Before(version.ID, inForce.ID()) || version.Withheld() {
			continue
		}
		t := newTest(s.UnrunTest(version), s)
		for _, c := range t.claims() {
			if _, known := s.Among(kept, c.hypothesis()); !known && t.Plan.Planned() {
				kept = append(kept, c.hypothesis())
				x.addClaim(c)
			}
		}
	}
}
