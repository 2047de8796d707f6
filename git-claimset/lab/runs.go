package lab

import (
	"fmt"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Reserve announces an attempt.
func (tx *Tx) Reserve(a record.Attempt) {
	tx.Opens, tx.Subject = &a, "claimset lab: reserve an attempt at "+string(a.Plan)
}

// Close closes the open attempt with this nonce, and reports whether there is one
// and run is a valid record of it.
func (tx *Tx) Close(open []record.Attempt, nonce string, run *event.Event) bool {
	i := slices.IndexFunc(open, func(a record.Attempt) bool { return a.Nonce == nonce })
	if i < 0 || !rules.Closes(tx.ViewOf(run.By), open[i], run) {
		return false
	}
	tx.Closes = nonce
	return true
}

// AppendRun records a command that has been executed, which must never be refused
// (L3). A confirmatory run is recorded as exploratory, with a note that says why,
// if it breaks a rule or if lost gives a reason.
func (tx *Tx) AppendRun(d Draft, lost error) (*event.Event, error) {
	run := *d.Body.(*event.Run)
	if lost == nil || run.Label != event.Confirmatory {
		e, err := tx.Append(d)
		if err == nil || run.Label != event.Confirmatory {
			return e, err
		}
		lost = err
	}
	run.Label, d.Body = event.Exploratory, &run
	e, err := tx.Append(d)
	if err != nil {
		return nil, err
	}
	d.Body = &event.Note{
		Text:     fmt.Sprintf("This run was started as a confirmatory test, and is recorded as exploratory because it could no longer be one: %v", lost),
		RefersTo: []event.ID{e.ID},
	}
	_, err = tx.Append(d)
	return e, err
}
