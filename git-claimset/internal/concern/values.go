package concern

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
)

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

// valuesOfOtherUnits notes an earlier run that had most of a test's values under other
// conditions, as when its best seeds are given new numbers. Such short values also recur
// by chance, so only a reader can tell.
func (f *finder) valuesOfOtherUnits(t *test) (earlier *run) {
	const several = 3
	values, shared := map[canon.Value]bool{}, map[*run]int{}
	for _, c := range t.relevantResults() {
		if !isMeasured(c) || digits(c.Value) < unlikelyDigits || values[c.Value] {
			continue
		}
		values[c.Value] = true
		var last *run
		for _, s := range f.sightingsOf(c.Value) {
			if s.run == last || !t.follows(s.run) || s.Name() != c.Name() {
				continue
			}
			last = s.run
			if shared[last]++; shared[last] > shared[earlier] && f.couldInform(last, t) && !f.excused(last, t) {
				earlier = last
			}
		}
	}
	if shared[earlier] < several || 2*shared[earlier] <= len(values) {
		return nil
	}
	f.add(t, Note, AnswerKnown, append(event.IDs(t.Runs), earlier.localID()),
		"%d of the %d values behind the verdict are also in %s, under other seeds or conditions", shared[earlier], len(values), earlier)
	return earlier
}
