package concern

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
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
		f.sameRoundValuesBefore, f.cellsWithOtherCode, f.someCellsBefore,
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

// A sighting is a result that has a value which some test also has.
type sighting struct {
	*run
	*event.Observation
}

// sightingsOf returns the results, of any run, that have this number as their value.
// The first call reads every result, and keeps those whose value a deciding run has.
func (f *finder) sightingsOf(value canon.Value) []sighting {
	if f.sightings == nil {
		f.sightings = map[float64][]sighting{}
		for _, t := range f.tests {
			for _, c := range t.relevantResults() {
				if number, ok := c.Value.Float(); ok {
					f.sightings[number] = nil
				}
			}
		}
		for _, r := range f.runs {
			f.addSightings(r)
		}
	}
	number, _ := value.Float()
	return f.sightings[number]
}

func (f *finder) addSightings(r *run) {
	add := func(value canon.Value, observation func() *event.Observation) {
		number, ok := value.Float()
		if list, wanted := f.sightings[number]; ok && wanted {
			if o := observation(); o != nil {
				f.sightings[number] = append(list, sighting{r, o})
			}
		}
	}
	if r.body.Results != nil {
		for _, row := range r.results() {
			add(row.Value, func() *event.Observation { return row.Observation })
		}
		return
	}
	for _, e := range r.from.Results(r.ID) { // few are wanted, so few are decoded
		add(e.Raw.Get("value"), func() *event.Observation {
			if result := event.As[event.Result](e); result != nil {
				return &result.Observation
			}
			return nil
		})
	}
}

// seenIn returns the runs that had c's value for its variable.
func (f *finder) seenIn(c decision.Candidate) (runs []*run) {
	matches := matcher(c)
	for _, s := range f.sightingsOf(c.Value) {
		if (len(runs) == 0 || runs[len(runs)-1] != s.run) && matches(s) {
			runs = append(runs, s.run)
		}
	}
	return runs
}

// matcher returns a test of whether a result with c's value is the same measurement.
func matcher(c decision.Candidate) func(sighting) bool {
	subject, precision, seed := c.Subject(), digits(c.Value), c.Conditions.Get("seed")
	isFraction := precision < writtenDigits(c.Value)
	return func(s sighting) bool {
		switch {
		case precision >= uniqueDigits:
			return true
		case s.Name() != c.Name():
			return false
		case s.Conditions.IsNull() && isFraction && seed != "":
			return wasGiven(s.body, seed)
		}
		return s.Conditions.IsNull() || c.Conditions.IsNull() || s.Subject() == subject
	}
}

// wasGiven reports whether a run declares a seed, or has it in its command.
func wasGiven(r *event.Run, seed canon.Value) bool {
	return slices.Contains(r.Seeds, seed) || slices.ContainsFunc(r.Command, func(word string) bool {
		return word == seed.String() || strings.HasSuffix(word, "="+seed.String())
	})
}

// informing returns the latest runs that had c's value, and that t may have been
// chosen by. A round value can be in thousands of runs, so their number is limited.
func (f *finder) informing(c decision.Candidate, t *test) (runs []*run) {
	const most = 20
	matches := matcher(c)
	for _, s := range slices.Backward(f.sightingsOf(c.Value)) {
		if t.follows(s.run) && !slices.Contains(runs, s.run) && matches(s) && f.couldInform(s.run, t) && !f.excused(s.run, t) {
			if runs = append(runs, s.run); len(runs) == most {
				break
			}
		}
	}
	return runs
}

// sharers returns the runs that had any of the deciding values of t.
func (f *finder) sharers(t *test) map[*run]bool {
	runs := map[*run]bool{}
	for _, c := range t.decidingResults() {
		for _, r := range f.seenIn(c) {
			runs[r] = true
		}
	}
	return runs
}

// sameValuesBefore finds an earlier run that had the deciding values. With several
// deciding runs, each value may have come from another.
func (f *finder) sameValuesBefore(t *test) *run {
	results := t.decidingResults()
	if len(results) == 0 {
		return nil
	}
	precision, count := 0, map[*run]int{}
	var suspects []*run
	for _, c := range results {
		precision += digits(c.Value)
		runs := f.informing(c, t)
		if len(runs) == 0 {
			return nil
		}
		for _, r := range runs {
			count[r]++
		}
		suspects = runs
	}
	if len(t.runs) == 1 {
		suspects = slices.DeleteFunc(suspects, func(r *run) bool { return count[r] < len(results) })
	}
	if len(suspects) == 0 {
		return nil
	}
	deciding := t.runs[len(t.runs)-1]
	i := slices.IndexFunc(suspects, func(r *run) bool {
		return precision >= unlikelyDigits || precision > 0 && !otherInputs(r, deciding)
	})
	r, remark := suspects[max(i, 0)], ""
	if i < 0 {
		remark = ", which may be chance"
	}
	values := some(results, func(c decision.Candidate) string { return c.Label() + " = " + string(c.Value) })
	f.add(t, seriousIf(i >= 0), AnswerKnown, ids(r.localID(), deciding.ID), "%s had already given the deciding values (%s)%s", r, values, remark).try(knownAdvice)
	return r
}

// sameUnitsBefore looks for a test that is made up of results seen before, such as
// the best seeds of an earlier sweep.
func (f *finder) sameUnitsBefore(t *test) (earlier *run) {
	precise, seen := 0, 0
	for _, c := range t.relevantResults() {
		if writtenDigits(c.Value) < unlikelyDigits {
			continue
		}
		precise++
		if runs := f.informing(c, t); len(runs) > 0 {
			seen, earlier = seen+1, runs[0]
		}
	}
	if seen == 0 {
		return nil
	}
	// A baseline that does not vary makes up half of a comparison.
	f.add(t, seriousIf(2*seen > precise), AnswerKnown, append(event.IDs(t.Runs), earlier.localID()),
		"%d of the %d values behind the verdict had been seen before, in %s", seen, precise, earlier).try(knownAdvice)
	return earlier
}

// sameRoundValuesBefore looks for an earlier run that had every value of a sweep, under
// the same conditions. One round value may recur by chance, but several do not.
func (f *finder) sameRoundValuesBefore(t *test) *run {
	const several = 3
	measured := slices.DeleteFunc(t.relevantResults(), func(c decision.Candidate) bool { return !isMeasured(c) || c.Conditions.IsNull() })
	values := map[canon.Value]bool{}
	for _, c := range measured {
		values[c.Value] = true
	}
	if len(values) < several || len(t.runs) != len(t.Runs) {
		return nil
	}
	deciding := t.runs[measured[0].Run-1]
	for _, r := range f.informing(measured[0], t) {
		if measuredAlike(deciding, r) {
			f.add(t, Serious, AnswerKnown, ids(r.localID(), deciding.ID), "%s had already given every value of %s, under the same conditions", r, deciding.ID).try(knownAdvice)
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
