package concern

import (
	"cmp"
	"slices"
	"sync"

	"claimset/git-claimset/event"
)

const knownAdvice = "a test needs seeds or data that no earlier run had; to repeat a run as it was, use git claimset reproduce"

// Comparing two commits needs git, so only the latest few others are tried.
const mostCommits = 20

// answerKnown looks for an earlier run that had already given the test's answer. The
// checks go from the surest sign to the weakest, and stop at the first serious concern.
func (f *finder) answerKnown(t *test) {
	var earlier *run
	var best *Concern
	before := len(f.found)
	for _, find := range []func(*test) *run{
		f.sameRunBefore, f.sameValuesBefore, f.sameCellsBefore, f.sameUnitsBefore, f.countedBefore, f.decidedBefore,
		f.sameRoundValuesBefore, f.cellsWithOtherCode, f.someCellsBefore, f.valuesOfOtherUnits,
	} {
		r := find(t)
		if r == nil {
			continue
		}
		c := f.found[before]
		serious := c.Level == Serious || c.pending
		if f.found = f.found[:before]; best == nil || serious {
			earlier, best = r, c
		}
		if serious {
			break
		}
	}
	if best != nil {
		f.found = append(f.found, best)
	} else {
		f.tunedBefore(t)
	}
	f.dataSeen(t, earlier)
}

// couldInform reports whether r is an earlier run that the test may have been
// chosen by. One that decided another plan is not, if this plan was fixed before it
// and left its writer no choice: several planned tests may read one computation.
func (f *finder) couldInform(r *run, t *test) bool {
	if original := f.runByID[r.body.Reproduces()]; original != nil && r.from == f.here && f.testOfRun[original] != nil &&
		t.follows(r) && original.commandKey == r.commandKey {
		r = original
	}
	other := f.testOfRun[r]
	return other != t && t.follows(r) && r.revealed() && (other == nil || r.precedes(t.Version, t.from) || f.hadChoice(t))
}

// hadChoice reports whether the writer could pick the test from several that they had
// seen decided elsewhere: by running one of a claim's plans, or one of several seeds.
func (f *finder) hadChoice(t *test) bool {
	if choice, known := f.choices[t]; known || !t.Decided() {
		return choice
	}
	f.choices[t] = slices.ContainsFunc(t.claims(), func(c claim) bool {
		return slices.ContainsFunc(f.otherTests(c), func(other claim) bool { return len(other.runs) == 0 })
	}) || slices.ContainsFunc(f.byShape[withoutNumbers(t.runs[0])], func(r *run) bool {
		repeated := func(own *run) bool { return own.commandKey == r.commandKey }
		return f.testOfRun[r] != nil && t.follows(r) && !r.precedes(t.Version, t.from) && !slices.ContainsFunc(t.runs, repeated)
	})
	return f.choices[t]
}

// excused reports whether r decided an earlier test that t honestly repeats.
func (f *finder) excused(r *run, t *test) bool {
	other := f.testOfRun[r]
	return other != nil && other.from == f.here &&
		(f.fixedBy(other, t) || other.gaveNoResults() && len(f.differences(other.Version, t.Version)) == 0 || f.gainedNothing(other, t))
}

// gainedNothing reports whether a test repeats one with a recorded defect, by the same
// plan, and either completes it or has the same outcomes, as when an outage cost it a seed.
func (f *finder) gainedNothing(earlier, later *test) bool {
	return earlier.from == f.here && len(f.about(earlier.ID(), event.TypeDeviation)) > 0 && earlier.Decided() && len(later.claims()) > 0 &&
		len(f.differences(earlier.Version, later.Version)) == 0 && (f.completes(later, earlier) || f.sameOutcomes(earlier, later))
}

// sameOutcomes compares two tests of one plan. Until the later has an outcome, it assumes
// that its writer hopes for support.
func (f *finder) sameOutcomes(earlier, later *test) bool {
	return !slices.ContainsFunc(later.claims(), func(c claim) bool {
		outcome := event.Supported
		if later.Decided() && !slices.Contains(later.runs, f.draft) {
			outcome = cmp.Or(c.verdict().Result(), outcome)
		}
		return claim{earlier, c.n}.verdict().Result() != outcome
	})
}

// completes reports whether a test runs a failed sweep again as it was, and the cells that
// had finished give the same values. It is then the test that was planned, and no new draw.
func (f *finder) completes(later, earlier *test) bool {
	if len(earlier.runs) != 1 || len(later.runs) > 1 {
		return false
	}
	failed := earlier.runs[0]
	if failed.body.ExitStatus == event.Success || len(failed.options.Each) == 0 || !failed.hasResults() {
		return false
	} else if len(later.runs) == 0 {
		return true
	}
	repeat := later.runs[0]
	return failed.commandKey == repeat.commandKey && slices.Equal(failed.options.Flags(), repeat.options.Flags()) && sameInputs(failed, repeat) &&
		f.sameComputation(failed, repeat) && (repeat == f.draft || measuredAlike(failed, repeat))
}

// sameRunBefore finds a run with the command, code and data of a deciding run.
func (f *finder) sameRunBefore(t *test) *run {
	sharers := sync.OnceValue(func() map[*run]bool { return f.sharers(t) })
	for _, deciding := range t.runs {
		commits := map[string]bool{}
		for _, r := range slices.Backward(f.byCommand[deciding.commandKey]) {
			if !f.couldInform(r, t) || f.excused(r, t) {
				continue
			}
			if commits[r.body.CodeVersion] = true; len(commits) > mostCommits && r.body.CodeVersion != deciding.body.CodeVersion {
				continue
			}
			if !f.sameComputation(r, deciding) {
				continue
			}
			seeds := ""
			if !sameSeeds(r, deciding) {
				// A seed can reach a command through its environment. If so, the values show it.
				if len(t.bound()) > 0 && r.hasResults() && !sharers()[r] {
					continue
				}
				seeds = " (their seeds differ, but the command was not given them)"
			}
			f.add(t, Serious, AnswerKnown, ids(r.localID(), deciding.ID), "%s had already run the command of this test, with the same code and data%s", r, seeds).
				try(knownAdvice)
			return r
		}
	}
	return nil
}

// decidedBefore warns of a plan, not yet run, whose rule an earlier run on its data
// or an import already decides.
func (f *finder) decidedBefore(t *test) *run {
	quantities := t.Plan.Quantities()
	if len(t.runs) > 0 || len(quantities) == 0 {
		return nil
	}
	suspects := slices.Clone(f.imports)
	for _, file := range t.data() {
		suspects = append(suspects, f.byData[file.Hash]...)
	}
	for _, r := range slices.Backward(suspects) {
		if !f.couldInform(r, t) || f.excused(r, t) {
			continue
		}
		if r.gaveValuesOf(t.Plan) {
			f.add(t, Serious, AnswerKnown, ids(r.localID()), "%s already has results with every name that this plan reads; if the test gives the same values, its answer was known", r).
				try(knownAdvice)
			return r
		}
	}
	return nil
}
