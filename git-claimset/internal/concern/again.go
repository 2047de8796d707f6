package concern

import (
	"cmp"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// testedAgain sets each verdict beside the other tests of the same claim.
func (f *finder) testedAgain(t *test) {
	if t.mayHaveRun() {
		return // its place among the others is not known
	}
	for _, c := range t.claims() {
		var earlier, later, unrun []claim
		for _, other := range f.otherTests(c) {
			switch {
			case other.mayHaveRun(): // see withheldTests
			case len(other.runs) == 0:
				unrun = append(unrun, other)
			case len(t.runs) == 0 || other.precedes(t):
				earlier = append(earlier, other)
			default:
				later = append(later, other)
			}
		}
		unrun = append(unrun, f.unrunElsewhere(c)...)
		turn := f.countWithheld(c, Turn{len(earlier) + 1, len(earlier) + len(later) + 1})
		if len(t.runs) > 0 {
			f.report.turns[testOf{t.ID(), c.hypothesis()}] = turn
		}
		if len(earlier)+len(later) > 0 {
			f.compareTests(c, turn, earlier, later)
		}
		if len(unrun) > 0 && t.Decided() {
			f.add(t, Note, TestedAgain, plansOf(unrun), "%s also has a plan that has not been run: %s", c.hypothesis(), some(unrun, claim.String)).about(c.hypothesis())
		}
		f.similarTests(c)
		f.similarPilots(c)
	}
	if t.IsEstimation() {
		f.estimatedAgain(t)
	}
}

func (f *finder) compareTests(c claim, turn Turn, earlier, later []claim) {
	outcome := c.verdict().Result()
	if len(c.runs) > 0 && c.runs[0] == f.draft {
		outcome = ""
	}
	against := slices.DeleteFunc(slices.Clone(earlier), func(other claim) bool {
		// Until this test has an outcome, assume that its writer hopes for support.
		return other.verdict().Result() == cmp.Or(outcome, event.Supported) ||
			f.harmless(other.test, c.test) || f.fixedBy(other.test, c.test) || f.gainedNothing(other.test, c.test)
	})
	if len(against) == 0 && len(c.runs) == 0 {
		return
	}
	if len(against) == 0 {
		others := append(earlier, later...)
		f.add(c.test, Note, TestedAgain, plansOf(others), "this is %s of %s: %s", turn, c.hypothesis(), some(others, claim.outcome)).about(c.hypothesis())
		return
	}
	remark := ""
	if against[0].gaveNoResults() {
		remark = "; it ran to its end, and the rule was then changed"
	} else if against[0].void != nil {
		remark = "; it is void, but the repeat does not show a fix: it changes neither the code nor the command, or it changes the seeds, a number that may be one, the data or the order of the arms"
	}
	f.add(c.test, Serious, TestedAgain, plansOf(against), "this is %s of %s, and before it %s%s", turn, c.hypothesis(), some(against, claim.outcome), remark).
		about(c.hypothesis()).
		try("every test stays beside the verdict; if a bug spoiled the earlier one, fix the code, and repeat it on the same seeds and data with git claimset retry")
}

func plansOf(claims []claim) []event.ID {
	plans := make([]event.ID, len(claims))
	for i, c := range claims {
		plans[i] = c.from.own(c.ID())
	}
	return plans
}

// outcome says how a test ended: "PL1 gave not_supported".
func (c claim) outcome() string {
	switch result := c.verdict().Result(); {
	case c.mayHaveRun():
		return c.String() + " has no run that can be read"
	case len(c.runs) == 0:
		return c.String() + " has not been run"
	case c.lostRun() != nil:
		return c.String() + " lost the attempt " + string(c.lostRun().ID)
	case c.gaveNoResults():
		return c.String() + " gave no results"
	case !c.Decided():
		return c.String() + " was left unfinished"
	case result == "":
		return c.String() + " has no recorded outcome"
	case c.void != nil:
		return c.String() + " (void) gave " + string(result)
	default:
		return c.String() + " gave " + string(result)
	}
}

// gaveNoResults reports whether the test's runs are known to have decided nothing.
func (t *test) gaveNoResults() bool {
	inWords := len(t.Plan.Quantities()) == 0
	return t.lostRun() == nil && !slices.ContainsFunc(t.runs, func(r *run) bool { return r.hasResults() || inWords && r.revealed() })
}

// harmless reports whether an earlier test gave no results, and cannot have shaped the
// later plan. A run that succeeded may have printed its answer without recording it.
func (f *finder) harmless(earlier, later *test) bool {
	if !earlier.gaveNoResults() {
		return false
	}
	a, b := cmp.Or(earlier.Plan.Decision, new(event.DecisionRule)), cmp.Or(later.Plan.Decision, new(event.DecisionRule))
	sameRule := a.Supported == b.Supported && canon.Marshal(a.Parameters) == canon.Marshal(b.Parameters) && len(a.Rules) == len(b.Rules)
	for i := 0; sameRule && i < len(a.Rules); i++ {
		sameRule = canon.Marshal(a.Rules[i].Value) == canon.Marshal(b.Rules[i].Value)
	}
	return sameRule || !slices.ContainsFunc(earlier.runs, (*run).revealed)
}

// lostRun returns a deciding run that was closed without any of its outputs, or nil.
// Whoever started it may have seen its results.
func (t *test) lostRun() *run {
	for _, r := range t.runs {
		if r.body.ExitStatus == event.Crashed && len(r.body.Outputs) == 0 || r.body.Facts().OutputsLost && !r.hasResults() {
			return r
		}
	}
	return nil
}

// fixedBy reports whether earlier is void, and later differs from it as the fix of
// a defect would. New seeds or data fix nothing, and only give another chance.
func (f *finder) fixedBy(earlier, later *test) bool {
	if earlier.from != f.here || earlier.lostRun() != nil {
		return false
	}
	if f.toCome(later) {
		// A plan is voided only after its repeat has run, but the defect is recorded first.
		if len(f.about(earlier.ID(), event.TypeDeviation)) == 0 {
			return false
		}
	} else if earlier.void == nil {
		return false
	}
	if len(later.runs) == 0 {
		return true
	}
	a, b := earlier.runs[0], later.runs[0]
	seedsKept := sameSeeds(a, b) && slices.Equal(a.options.Each, b.options.Each)
	if !seedsKept || onlyNumbersDiffer(a, b) && !passesSeeds(b.body) || newData(earlier, later) || len(earlier.bound()) > 0 && swapsArms(a, b) {
		return false
	}
	return a.commandKey != b.commandKey || !f.sameComputation(a, b) ||
		canon.Marshal(a.options) != canon.Marshal(b.options) && len(earlier.bound()) == 0
}

// newData reports whether a repeat read data that the void test had not, and that its
// plan does not fix.
func newData(earlier, later *test) bool {
	before, after, planned := earlier.data(), later.data(), plannedFiles(later.Plan)
	return len(before) > 0 && slices.ContainsFunc(after, func(file event.File) bool { return !hasHash(before, file.Hash) && !hasHash(planned, file.Hash) })
}

// passesSeeds reports whether a run declares seeds, and its command holds them all.
func passesSeeds(r *event.Run) bool {
	words := namedPaths(r)
	return len(r.Seeds) > 0 && !slices.ContainsFunc(r.Seeds, func(seed canon.Value) bool { return !slices.Contains(words, seed.String()) })
}

// similarTests names earlier tests that read the same results for a hypothesis in
// other words, and failed. Only a reader can tell whether the claim is the same.
func (f *finder) similarTests(c claim) {
	if len(c.runs) == 0 || c.verdict().Result() != event.Supported { // a withheld run leaves only its verdict
		return
	}
	const enough = 4 // a study may test hundreds of claims by one measure
	var similar []claim
	for _, other := range f.failuresOf(c.measurementKey()) {
		if len(similar) < enough && other.precedes(c.test) && !f.alsoTests(other.test, c) {
			similar = append(similar, other)
		}
	}
	if len(similar) > 0 {
		f.add(c.test, Note, TestedAgain, plansOf(similar), "the same quantities were tested before, for a hypothesis in other words; for example, %s", some(similar, claim.outcome)).
			about(c.hypothesis())
	}
}

// similarPilots is like similarTests for a plan that was left unrun after a pilot under it.
func (f *finder) similarPilots(c claim) {
	if len(c.runs) == 0 || c.verdict().Result() != event.Supported {
		return
	}
	for _, other := range f.byClaim[c.measurementKey()] {
		if len(other.Runs) > 0 || other.from != f.here || f.alsoTests(other.test, c) {
			continue
		}
		if looks := f.byPlan[f.Record.Root(other.ID())]; len(looks) > 0 && looks[0].precedes(c.Version, f.here) {
			f.add(c.test, Note, TestedAgain, ids(other.ID(), looks[0].ID), "%s reads the same quantities for a hypothesis in other words, and was left unrun after the exploratory run %s under it", other, looks[0]).
				about(c.hypothesis())
			return
		}
	}
}

// failuresOf returns the tests with a key that had results, and gave no support.
func (f *finder) failuresOf(key claimKey) []claim {
	if _, known := f.failures[key]; !known {
		f.failures[key] = slices.DeleteFunc(f.testsOf(key), func(c claim) bool {
			return c.IsEstimation() || len(c.runs) == 0 || c.gaveNoResults() || c.verdict().Result() == event.Supported
		})
	}
	return f.failures[key]
}

// estimatedAgain names the other estimates of the same values.
func (f *finder) estimatedAgain(t *test) {
	others := slices.DeleteFunc(f.testsOf(t.measurementKey()), func(other claim) bool {
		return other.test == t || !other.IsEstimation() || len(other.runs) == 0
	})
	if len(others) > 0 {
		f.add(t, Note, TestedAgain, plansOf(others), "the same values were also estimated under %s", some(others, claim.String))
	}
}
