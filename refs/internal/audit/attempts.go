package audit

import (
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/internal/history"
)

// checkAttempts judges the reservations and closings in the commits' trailers. A
// run needs no reservation, since other tools make none.
func (a *auditor) checkAttempts() error {
	if !slices.ContainsFunc(a.Commits, func(c *history.Revision) bool { return strings.Contains(c.Message, "\n"+history.TrailerPrefix) }) {
		return nil
	}
	open, closed, err := history.AttemptsUpTo(a.repo, a.old)
	open = history.StillOpen(open, closed)
	for _, c := range a.Commits {
		opens, closes := history.ParseTrailers(c.Message)
		if opens != nil && !slices.ContainsFunc(open, history.WithNonce(opens.Nonce)) {
			logs := a.logsOf(c.Before)
			view := logs.View("")
			if own := logs.OpenLog(view, opens.By); own != "" {
				view = logs.View(own)
			}
			if v := rules.Attempt(view, open, *opens); v != nil {
				a.failAt(c.ID, v)
			} else if slices.Contains(closed, opens.Nonce) {
				a.failAt(c.ID, rules.Refuse(rules.L16, "the attempt %s was closed before it was reserved", opens.Name()))
			}
			open = append(open, *opens)
		}
		if i := slices.IndexFunc(open, history.WithNonce(closes)); i >= 0 {
			if !a.accountsFor(c, open[i]) {
				a.failAt(c.ID, rules.Refuse(rules.L16, "the commit %s closes the attempt %s, and records no run that accounts for it", c.ID.Short(), open[i].Name()).
					Try("take that commit out; an attempt that died is recorded with git claimset doctor --close %s", open[i].Name()))
			}
			open = slices.Delete(open, i, i+1)
		}
		closed = append(closed, closes)
	}
	return err
}

// accountsFor reports whether a commit adds the run that an attempt became.
func (a *auditor) accountsFor(c *history.Revision, attempt record.Attempt) bool {
	logs := a.logsOf(c.Texts)
	for _, log := range logs.All() {
		had := strings.Count(c.Before[record.LogPath(log.Name)], "\n")
		for _, e := range log.Events[min(had, len(log.Events)):] {
			if e.Type == event.TypeRun && rules.Closes(logs.View(log.Name), attempt, e) {
				return true
			}
		}
	}
	return false
}
