package concern

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A likeness is what an exploratory run has in common with a test.
type likeness int

const (
	unlike      likeness = iota // as a pilot is
	sameUnits                   // its seeds or units, by another command
	sameCommand                 // its command, or the plan's at the time
)

func (f *finder) likenessOf(r *run, t *test) likeness {
	if len(t.runs) > 0 && r.commandKey == t.runs[0].commandKey {
		if sameInputs(r, t.runs[0]) {
			return sameCommand
		}
		return unlike
	}
	plan := event.As[event.Plan](f.planAt(r, t))
	if plan == nil {
		return unlike
	}
	if planned := record.ExtrasOf(plan).Command; planned != "" && r.usesCommand(planned) {
		return sameCommand
	}
	if units := plannedUnits(plan); len(units) > 0 {
		had := r.unitsFor(plan)
		if !slices.ContainsFunc(units, func(unit canon.Value) bool { return !slices.Contains(had, unit) }) && r.reportsVariableOf(plan) {
			return sameUnits
		}
	}
	return unlike
}

// rehearses reports whether an exploratory run had the test's own command, seeds or units.
func (f *finder) rehearses(r *run, t *test) bool { return f.likenessOf(r, t) != unlike }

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
