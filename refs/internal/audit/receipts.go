package audit

import (
	"slices"

	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
)

// checkReceipts looks in the history for the commits that receipts name (L14).
func (a *auditor) checkReceipts() error {
	branch, receipts := layout.BranchPrefix+a.study, a.Logs.Receipts
	if a.Receipts != nil && !a.Push {
		receipts = a.Receipts
	}
	if a.old == "" && !a.Push {
		a.CheckReceipts(a.Report, branch, receipts)
		a.Note("checked the history of %s: %d commits, %d receipts", branch, len(a.Commits), len(receipts))
		return nil
	}
	receipts = receipts[min(a.accepted[record.ReceiptsPath], len(receipts)):]
	var sought []git.OID
	for _, r := range receipts {
		if push := r.Push(); push.Branch == branch {
			sought = append(sought, git.OID(push.Commit))
		}
	}
	before := a.tip // the commit before the oldest that a receipt names
	for c, err := range a.repo.FirstParents(a.tip) {
		if err != nil {
			return err
		} else if len(sought) == 0 {
			break
		}
		if slices.Contains(sought, c.ID) {
			sought, before = slices.DeleteFunc(sought, func(id git.OID) bool { return id == c.ID }), c.Parent()
		}
	}
	if len(sought) > 0 && !a.repo.Shallow {
		a.Fail(rules.Refuse(rules.L14, "a receipt names the commit %s, which is not on %s", sought[0].Short(), branch))
	}
	if a.Since == "" {
		return nil
	}
	h, err := history.Read(a.repo, before, a.tip)
	if err == nil {
		history.CheckHeads(h, a.Report, receipts)
	}
	return err
}
