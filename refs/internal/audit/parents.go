package audit

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
)

// checkParents refuses merges. A commit may have extra parents only to keep a
// run's code reachable.
func (a *auditor) checkParents() error {
	for _, c := range a.Commits {
		for _, parent := range c.FurtherParents() {
			if opens, _ := history.ParseTrailers(c.Message); opens != nil && opens.CodeVersion == string(parent) || a.ranAt(c, parent) {
				continue
			}
			if adopts, err := a.adopts(c, parent); err != nil {
				return err
			} else if !adopts {
				a.failAt(c.ID, rules.Refuse(rules.L20, "the commit %s merges %s, which is not the code of any run", c.ID.Short(), parent.Short()).
					Try("nothing is merged into a study; take the merge out, and use git claimset sync for another clone's events"))
			}
		}
	}
	return nil
}

// ranAt reports whether a commit's logs hold a run of this code.
func (a *auditor) ranAt(c *history.Revision, code git.OID) bool {
	for _, log := range a.logsOf(c.Texts).All() {
		for _, e := range slices.Backward(log.Events) {
			if e.Type != event.TypeRun {
				continue
			}
			if run := event.As[event.Run](e); run != nil && run.CodeVersion == string(code) {
				return true
			}
		}
	}
	return false
}

// adopts reports whether c is a study's second commit, and code the commit that
// the study was taken from (§3.4).
func (a *auditor) adopts(c *history.Revision, code git.OID) (bool, error) {
	if a.repo.Shallow {
		if present, err := a.repo.Resolve(string(code)); present == "" {
			return true, err // the commit is missing, so this cannot be checked
		}
	}
	first, err := a.repo.Commit(c.Parent())
	if err != nil || first.Parent() != "" {
		return false, err
	}
	// A lab that was moved and then adopted at once was never under claimset/ in the code.
	if last, _ := event.Last(c.Before[record.MainLogPath]); last != nil && last.Type == event.TypeRelocation {
		return true, nil
	}
	return layout.HoldsStudies(a.repo, code)
}
