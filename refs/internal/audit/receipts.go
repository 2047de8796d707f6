package audit

import (
	"slices"

	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
)

// checkReceipts looks in the history for the commits that receipts name (L14).
func (a *auditor) checkReceipts() error {
	branch, receipts := layout.BranchPrefix+a.study, a.Logs.Receipts
	if a.old == "" && !a.Push {
		if a.Receipts != nil {
			receipts = a.Receipts
		}
		a.CheckReceipts(a.Report, branch, receipts)
		a.Note("checked the history of %s: %d commits, %d receipts", branch, len(a.Commits), len(receipts))
		return nil
	}
	var sought []git.OID
	for _, r := range receipts[min(a.accepted[record.ReceiptsPath], len(receipts)):] {
		if push := r.Push(); push.Branch == branch {
			sought = append(sought, git.OID(push.Commit))
		}
	}
	for c, err := range a.repo.FirstParents(a.tip) {
		if err != nil || len(sought) == 0 {
			return err
		}
		sought = slices.DeleteFunc(sought, func(id git.OID) bool { return id == c.ID })
	}
	if len(sought) > 0 && !a.repo.Shallow {
		a.Fail(rules.Refuse(rules.L14, "a receipt names the commit %s, which is not on %s", sought[0].Short(), branch))
	}
	return nil
}
