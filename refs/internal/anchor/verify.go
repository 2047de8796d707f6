package anchor

import (
	"maps"
	"slices"
	"strings"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs/git"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
)

// Verify checks the logs against the configured anchor branch and every branch
// that a receipt names, other than the lab's study branch. It returns the number
// of branches.
func Verify(l *lab.Lab, studyBranch string, report *verify.Report, texts lab.Texts) int {
	remotes := map[string]string{} // by branch
	for _, r := range report.Logs.Receipts {
		if push := r.Push(); push.Branch != "" && push.Branch != studyBranch {
			remotes[push.Branch] = push.Remote
		}
	}
	config, _ := lab.ReadConfig(l.FS()) // verify.Lab has reported a damaged file
	if k := KeeperFor(l, config); k != nil {
		remotes[k.BranchName(report.Record)] = k.Config.Remote
	}
	if studyBranch == "" { // a published copy cannot check its study branch
		maps.DeleteFunc(remotes, func(branch, _ string) bool { return strings.HasPrefix(branch, layout.BranchPrefix) })
	}
	for _, branch := range slices.Sorted(maps.Keys(remotes)) {
		b, err := open(l.Dir, report.Record, remotes[branch], branch)
		if err == nil {
			err = b.audit(report, texts)
			b.code.Close()
		}
		if err != nil {
			report.Fail(rules.Refuse(rules.Anchor, "the anchor branch %s could not be checked: %v", branch, err))
		}
	}
	return len(remotes)
}

func (b *remoteBranch) audit(report *verify.Report, local lab.Texts) error {
	tip, err := b.fetch()
	if err != nil {
		return err
	} else if tip == "" {
		report.Fail(rules.Refuse(rules.Anchor, "%s has no branch %s", b.remote, b.name))
		return nil
	}
	h, err := b.history(tip)
	if err != nil {
		return err
	}
	for _, rewrite := range h.Rewrites {
		report.Fail(rewrite.Violation())
	}
	diverged, behind := b.compare(local, h.Commits[len(h.Commits)-1].Texts)
	report.Fail(diverged...)
	for _, file := range behind {
		report.Note("%s is behind its copy on %s, to which another working copy has added", file, b)
	}
	h.CheckReceipts(report, b.name, report.Logs.Receipts)
	report.Note("checked against %s: %d commits", b, len(h.Commits))
	return nil
}

// history returns the history of the logs on the branch, following the lab across
// moves.
func (b *remoteBranch) history(tip git.OID) (*history.History, error) {
	commits, _, err := b.code.Since("", tip)
	if err != nil {
		return nil, err
	}
	all, before := &history.History{}, lab.Texts{}
	for _, c := range commits {
		revision := &history.Revision{Commit: c, Before: before, Texts: lab.Texts{}}
		all.Commits, before = append(all.Commits, revision), revision.Texts
	}
	for _, dir := range b.dirs {
		h, err := history.ReadIn(b.code.Repo, dir, "", tip)
		if err != nil {
			return nil, err
		}
		for i, c := range h.Commits {
			keepLongest(all.Commits[i].Texts, c.Texts)
		}
	}
	// Receipts are left out: a merge of working copies may put them in another order.
	for _, c := range all.Commits {
		for _, file := range slices.Sorted(maps.Keys(c.Before)) {
			if _, isLog := record.LogName(file); isLog && !strings.HasPrefix(c.Texts[file], c.Before[file]) {
				all.Rewrites = append(all.Rewrites, history.Rewrite{Commit: c.ID, File: file, Line: history.FirstDifference(c.Before[file], c.Texts[file])})
			}
		}
	}
	return all, nil
}
