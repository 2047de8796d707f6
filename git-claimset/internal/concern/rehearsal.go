package concern

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/sweep"
	"claimset/git-claimset/record"
)

// rehearses reports whether an exploratory run had the test's own command or seeds. A
// pilot has others.
func (f *finder) rehearses(r *run, t *test) bool {
	if len(t.runs) > 0 && commandKey(r.body) == commandKey(t.runs[0].body) {
		return sameInputs(r.body, t.runs[0].body)
	}
	plan := event.As[event.Plan](f.planAt(r, t))
	if plan == nil {
		return false
	}
	planned := record.ExtrasOf(plan).Command
	seeds := plannedSeeds(planned)
	return planned != "" && follows(r.body, planned) ||
		len(seeds) > 0 && r.reportsVariableOf(plan) && !slices.ContainsFunc(seeds, func(seed canon.Value) bool { return !slices.Contains(r.body.Seeds, seed) })
}

// sameInputs reports whether two runs of one command had the same seeds and data.
func sameInputs(a, b *event.Run) bool { return !otherData(a, b) && slices.Equal(a.Seeds, b.Seeds) }

// plannedSeeds returns the seeds that a plan's command sweeps.
func plannedSeeds(planned string) []canon.Value {
	_, rest, _ := strings.Cut(planned, "--each seed=")
	list, _, _ := strings.Cut(rest, " ")
	if grid, err := sweep.ParseGrid([]string{"seed=" + list}); err == nil {
		return grid.Seeds()
	}
	return nil
}

// gaveValuesOf reports whether r has a value for every quantity of a plan.
func (r *run) gaveValuesOf(plan *event.Plan) bool {
	results, _ := r.from.Candidates([]*event.Event{r.Event})
	return !slices.ContainsFunc(decision.Bind(plan.Quantities(), results), func(b decision.Binding) bool { return b.Value == "" })
}

// onlyShowedAFault reports whether a look was a pilot on other seeds or data that had
// none of the plan's variables, as when a name is misspelt. Such pilots are advised.
func (f *finder) onlyShowedAFault(look *run, t *test) bool {
	then := event.As[event.Plan](f.planAt(look, t))
	if then == nil || len(then.Quantities()) == 0 || look.reportsVariableOf(then) || f.rehearses(look, t) || record.SharesFile(look.body.Data, t.data()) {
		return false
	}
	if len(t.runs) == 0 {
		return true
	}
	deciding := t.runs[0].body
	return otherInputs(look.body, deciding) && !slices.ContainsFunc(look.body.Seeds, func(seed canon.Value) bool { return slices.Contains(deciding.Seeds, seed) })
}

// tunedBefore notes the latest run before the plan that had the test's command and
// other code. Only a reader can tell an improvement from tuning on the test.
func (f *finder) tunedBefore(t *test) {
	if len(t.runs) == 0 || len(t.Plan.Quantities()) == 0 {
		return
	}
	deciding, first := t.runs[0], f.Record.Get(f.Record.Root(t.ID()))
	for _, r := range slices.Backward(f.byCommand[commandKey(deciding.body)]) {
		if r.body.Label == event.Exploratory && r.body.Reproduces() == "" && r.precedes(first, f.here) && sameInputs(r.body, deciding.body) && r.gaveValuesOf(t.Plan) {
			f.add(t, Note, AnswerKnown, ids(r.from.own(r.ID), deciding.ID), "%s had run the command of this test before the plan, with other code, so the code may have been tuned on the test", r)
			return
		}
	}
}

// sameCellsBefore looks for a test whose processes were mostly run before, in a sweep of
// another shape. Their results, or what they printed, may have been the answer.
func (f *finder) sameCellsBefore(t *test) (earlier *run) {
	for _, deciding := range t.runs {
		cells, seen := cellKeys(deciding.body), 0
		// If each cell has a command of its own, nothing else tells the cells apart.
		distinct := len(cells) > 1 && len(cells) == gridOf(deciding.body).Size()
		for _, key := range cells {
			runs := slices.DeleteFunc(slices.Clone(f.exploredCell(key)), func(r *run) bool {
				return !t.follows(r) || r.hasResults() && (!distinct || !shareSeeds(r.body, deciding.body) || !f.couldInform(r, t))
			})
			runs = runs[max(len(runs)-mostCommits, 0):]
			if i := slices.IndexFunc(runs, func(r *run) bool { return f.sameComputation(r.body, deciding.body) }); i >= 0 {
				seen, earlier = seen+1, runs[i]
			}
		}
		if 2*seen <= len(cells) {
			continue
		}
		events := ids(earlier.from.own(earlier.ID), deciding.ID)
		if earlier.hasResults() {
			f.add(t, Serious, AnswerKnown, events, "%d of the %d cells of this test had been run before with the same code and data, in %s", seen, len(cells), earlier).try(knownAdvice)
		} else {
			f.add(t, Serious, AnswerKnown, events, "%s had already run the command of this test, with the same code and data, and recorded no results", earlier).try(knownAdvice)
		}
		return earlier
	}
	return nil
}

// exploredCell returns the exploratory runs that started the process with this key. Those
// with results matter only to a test that is a sweep, so they are left out if there is none.
func (f *finder) exploredCell(key string) []*run {
	if f.byCell == nil {
		f.byCell = map[string][]*run{}
		anySweep := slices.ContainsFunc(f.tests, func(t *test) bool {
			return slices.ContainsFunc(t.runs, func(r *run) bool { return gridOf(r.body).Size() > 1 })
		})
		for _, r := range f.runs {
			if r.body.Label == event.Exploratory && r.revealed() && (anySweep || !r.hasResults()) {
				for _, key := range cellKeys(r.body) {
					f.byCell[key] = append(f.byCell[key], r)
				}
			}
		}
	}
	return f.byCell[key]
}

// shareSeeds reports whether two runs have a seed in common, or one of them declares none.
func shareSeeds(a, b *event.Run) bool {
	return len(a.Seeds) == 0 || len(b.Seeds) == 0 || slices.ContainsFunc(a.Seeds, func(seed canon.Value) bool { return slices.Contains(b.Seeds, seed) })
}

// cellKeys returns a key for each different process that a run started.
func cellKeys(r *event.Run) []string {
	grid := gridOf(r)
	keys := make([]string, grid.Size())
	for n := range keys {
		keys[n] = processKey(r, grid.Cell(n).Command(r.Command))
	}
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}
