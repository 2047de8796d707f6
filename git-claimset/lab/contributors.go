package lab

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// No command writes a contributor's log, but another tool may have left
// unpushed events in one, and a replay must not lose them.

// contributorLog returns the name of a contributor's open log. If all of their
// logs are merged, it opens the next one.
func (tx *Tx) contributorLog(key string) string {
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

// appendUnchanged adds a line to a contributor's log exactly as it is, and reports
// whether the rules allowed that. Its hashes and signature then stay valid.
func (tx *Tx) appendUnchanged(name string, e *event.Event) bool {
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
