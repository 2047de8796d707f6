package concern

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/sweep"
)

// sameCellsBefore looks for a test whose processes were mostly run before, in a sweep of
// another shape. Their results, or what they printed, may have been the answer.
func (f *finder) sameCellsBefore(t *test) *run {
	for _, deciding := range t.runs {
		earlier, seen, of := f.cellsRunBefore(t, deciding, func(r *run) bool { return f.sameComputation(r, deciding) })
		if 2*seen <= of {
			continue
		}
		events := ids(earlier.localID(), deciding.ID)
		if earlier.hasResults() {
			f.add(t, Serious, AnswerKnown, events, "%d of the %d cells of this test had been run before with the same code and data, most recently in %s", seen, of, earlier).try(knownAdvice)
		} else {
			f.add(t, Serious, AnswerKnown, events, "%s had already run the command of this test, with the same code and data, and recorded no results", earlier).try(knownAdvice)
		}
		return earlier
	}
	return nil
}

// cellsWithOtherCode looks for a test that picks its cells from an earlier sweep, after a
// change of the code. If they all gave the same values again, the change was no reason.
func (f *finder) cellsWithOtherCode(t *test) *run {
	for _, deciding := range t.runs {
		earlier, seen, of := f.cellsRunBefore(t, deciding, func(r *run) bool {
			return r.commandKey != deciding.commandKey && r.hasResults() && !otherData(r, deciding)
		})
		if 2*seen <= of {
			continue
		}
		level, remark := Note, "so they may have been picked for their results"
		if deciding.hasResults() && measuredAlike(deciding, earlier) {
			level, remark = Serious, "but every value is the same"
		}
		f.add(t, level, AnswerKnown, ids(earlier.localID(), deciding.ID), "%d of the %d cells of this test had been run before, most recently in %s, with other code, %s", seen, of, earlier, remark).
			try(knownAdvice)
		return earlier
	}
	return nil
}

// someCellsBefore notes a test of which a smaller part was run before. That may have been
// a baseline or a trial of the script, or else the part that decides.
func (f *finder) someCellsBefore(t *test) *run {
	for _, deciding := range t.runs {
		if earlier, seen, of := f.cellsRunBefore(t, deciding, func(r *run) bool { return f.sameComputation(r, deciding) }); seen > 0 {
			f.add(t, Note, AnswerKnown, ids(earlier.localID(), deciding.ID), "%d of the %d cells of this test had been run before with the same code and data, most recently in %s", seen, of, earlier)
			return earlier
		}
	}
	return nil
}

// cellsRunBefore counts the cells that the rule reads of a deciding run, and those of them
// that a matching exploratory run had started. It also returns the latest such run, if there is one.
func (f *finder) cellsRunBefore(t *test, deciding *run, matches func(*run) bool) (earlier *run, seen, of int) {
	reads := t.readsCondition()
	cells, read := deciding.keysOfCells(func(c sweep.Cell) bool { return reads(c.Conditions()) })
	// If each cell has a command of its own, nothing else tells the cells apart.
	distinct := len(cells) > 1 && len(cells) == read
	counts := func(r *run) bool {
		if !r.hasResults() {
			return t.follows(r)
		}
		return distinct && (len(r.body.Seeds) == 0 || len(deciding.body.Seeds) == 0 || shareASeed(r, deciding)) && f.couldInform(r, t)
	}
	for _, key := range cells {
		runs := latest(f.exploredCell(key), mostCommits, counts)
		slices.Reverse(runs)
		if i := slices.IndexFunc(runs, matches); i >= 0 {
			if seen++; earlier == nil || earlier.precedesRun(runs[i]) {
				earlier = runs[i]
			}
		}
	}
	return earlier, seen, len(cells)
}

// narrowedBetweenRuns looks for a deciding run that repeats only some cells of an earlier one.
func (f *finder) narrowedBetweenRuns(t *test) {
	for i, later := range t.runs {
		for _, first := range t.runs[:i] {
			if first.commandKey == later.commandKey || len(first.options.Each) == 0 {
				continue
			}
			part, all := later.cellKeys(), first.cellKeys()
			isNew := func(key string) bool { _, found := slices.BinarySearch(all, key); return !found }
			if len(part) < len(all) && !slices.ContainsFunc(part, isNew) && first.revealed() {
				f.add(t, Serious, AnswerKnown, ids(first.ID, later.ID), "%s repeats %d of the %d cells of %s, whose results had been seen", later.ID, len(part), len(all), first.ID).
					try("give each deciding run seeds of its own, or all of the same")
				return
			}
		}
	}
}

// latest returns the last n runs that count, in their order.
func latest(runs []*run, n int, counts func(*run) bool) (last []*run) {
	for i := len(runs) - 1; i >= 0 && len(last) < n; i-- {
		if counts(runs[i]) {
			last = append(last, runs[i])
		}
	}
	slices.Reverse(last)
	return last
}

// exploredCell returns the exploratory runs that started the process with this key.
func (f *finder) exploredCell(key string) []*run {
	if f.byCell == nil {
		f.byCell = map[string][]*run{}
		mayOverlap := f.mayOverlapASweep()
		for _, r := range f.runs {
			// Listing cells is slow, and a run with results matters only to a test that is a sweep.
			if r.body.Label == event.Exploratory && r.revealed() && (!r.hasResults() || mayOverlap(r)) {
				for _, key := range r.cellKeys() {
					f.byCell[key] = append(f.byCell[key], r)
				}
			}
		}
	}
	return f.byCell[key]
}

// mayOverlapASweep returns a quick test of whether a run can have a cell in common with a
// deciding sweep. It cannot if both declare seeds, and those all differ.
func (f *finder) mayOverlapASweep() func(*run) bool {
	seeds, anySweep, unseeded := map[canon.Value]bool{}, false, false
	for _, t := range f.tests {
		for _, r := range t.runs {
			if len(r.options.Each) == 0 {
				continue
			}
			anySweep, unseeded = true, unseeded || len(r.body.Seeds) == 0
			for _, seed := range r.body.Seeds {
				seeds[seed] = true
			}
		}
	}
	return func(r *run) bool {
		return unseeded || anySweep && len(r.body.Seeds) == 0 || slices.ContainsFunc(r.body.Seeds, func(seed canon.Value) bool { return seeds[seed] })
	}
}

// cellKeys returns a key for each different process that the run started, in order.
func (r *run) cellKeys() []string {
	keys, _ := r.keysOfCells(func(sweep.Cell) bool { return true })
	return keys
}

// keysOfCells is cellKeys for the wanted cells, and also counts those.
func (r *run) keysOfCells(wanted func(sweep.Cell) bool) (keys []string, cells int) {
	grid, command := r.grid(), slices.Clone(r.body.Command)
	for n := range grid.Size() {
		cell := grid.Cell(n)
		if !wanted(cell) {
			continue
		}
		for i, word := range r.body.Command {
			if strings.Contains(word, "{") { // most words have no placeholder
				command[i] = cell.Fill(word)
			}
		}
		keys = append(keys, r.processKey(command))
	}
	slices.Sort(keys)
	return slices.Compact(keys), len(keys)
}
