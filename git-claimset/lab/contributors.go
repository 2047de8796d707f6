package lab

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// No command writes a contributor's log, but another tool may have left
// unpushed events in one, and a replay must not lose them.

// reopen returns the name of a contributor's open log, after opening the next
// one if all are merged.
func (tx *Tx) reopen(key string) string {
	n := 1
	for tx.Main().MergeOf(record.ContributorLog(key, n)) != nil {
		n++
	}
	name := record.ContributorLog(key, n)
	if tx.Logs.Log(name) == nil {
		tx.open(name)
	}
	return name
}

// carry adds a line to a contributor's log just as it is, if it still fits. The
// log then keeps its base, and its hashes and signatures stay true.
func (tx *Tx) carry(name string, e *event.Event) bool {
	view := tx.View(name)
	if len(view.Own()) == 0 {
		base := tx.Logs.Base(&record.Log{Events: []*event.Event{e}})
		if base < 0 {
			return false
		}
		view = tx.Logs.BranchAt(base, name)
	}
	if e.Log != name || len(rules.Chain(view, e)) > 0 || tx.add(view, e) != nil {
		return false
	}
	tx.views[name] = view
	return true
}
