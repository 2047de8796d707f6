package concern

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// rehearses reports whether an exploratory run had the test's own command, seeds or
// units. A pilot has others.
func (f *finder) rehearses(r *run, t *test) bool {
	if len(t.runs) > 0 && r.commandKey == t.runs[0].commandKey {
		return sameInputs(r, t.runs[0])
	}
	plan := event.As[event.Plan](f.planAt(r, t))
	if plan == nil {
		return false
	}
	planned := record.ExtrasOf(plan).Command
	if planned == "" || r.usesCommand(planned) {
		return planned != ""
	}
	units, had := plannedUnits(plan), r.unitsFor(plan)
	return len(units) > 0 && !slices.ContainsFunc(units, func(unit canon.Value) bool { return !slices.Contains(had, unit) }) && r.reportsVariableOf(plan)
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
	return otherInputs(look, t.runs[0]) && !shareASeed(look, t.runs[0])
}

// tunedBefore notes the latest run before the plan that had the test's command and
// other code. Only a reader can tell an improvement from tuning on the test.
func (f *finder) tunedBefore(t *test) {
	if len(t.runs) == 0 || len(t.Plan.Quantities()) == 0 {
		return
	}
	deciding, first := t.runs[0], t.firstVersion()
	for _, r := range slices.Backward(f.byCommand[deciding.commandKey]) {
		if r.body.Label == event.Exploratory && r.body.Reproduces() == "" && r.precedes(first, f.here) && sameInputs(r, deciding) && r.gaveValuesOf(t.Plan) {
			f.add(t, Note, AnswerKnown, ids(r.localID(), deciding.ID), "%s had run the command of this test before the plan, with other code, so the code may have been tuned on the test", r)
			return
		}
	}
}
