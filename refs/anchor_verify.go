package refs

import (
	"maps"
	"slices"
	"strings"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs/git"
)

// verifyAnchorBranches checks the logs against the anchor branch that is
// configured and each that a receipt names. It returns how many there are.
func (p *Place) verifyAnchorBranches(report *verify.Report, texts lab.Texts) int {
	remotes := map[string]string{} // by branch
	for _, r := range report.Logs.Receipts {
		if push := r.Push(); push.Branch != "" && (p.Study == nil || push.Branch != p.Study.Branch()) {
			remotes[push.Branch] = push.Remote
		}
	}
	config, _ := lab.ReadConfig(p.FS()) // the report has the error
	if k := anchorKeeperOf(p.Lab, config); k != nil {
		remotes[k.branch(report.Record)] = k.config.Remote
	}
	if p.Study == nil { // a copy of a study is checked in its repository
		maps.DeleteFunc(remotes, func(branch, _ string) bool { return strings.HasPrefix(branch, BranchPrefix) })
	}
	for _, branch := range slices.Sorted(maps.Keys(remotes)) {
		b, err := openAnchorBranch(p.Dir, report.Record, remotes[branch], branch)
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

func (b *anchorBranch) audit(report *verify.Report, local lab.Texts) error {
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
	parted, behind := b.compare(local, h.Commits[len(h.Commits)-1].Texts)
	report.Fail(parted...)
	for _, file := range behind {
		report.Note("%s is behind its copy on %s, to which another working copy has added", file, b)
	}
	h.CheckReceipts(report, b.name, report.Logs.Receipts)
	report.Note("checked against %s: %d commits", b, len(h.Commits))
	return nil
}

// history follows the logs through the branch, and from each of their paths to the next.
func (b *anchorBranch) history(tip git.OID) (*History, error) {
	commits, _, err := b.code.Since("", tip)
	if err != nil {
		return nil, err
	}
	all, before := &History{}, lab.Texts{}
	for _, c := range commits {
		revision := &Revision{Commit: c, Before: before, Texts: lab.Texts{}}
		all.Commits, before = append(all.Commits, revision), revision.Texts
	}
	for _, dir := range b.dirs {
		h, err := readHistoryIn(b.code.Repo, dir, "", tip)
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
				all.Rewrites = append(all.Rewrites, Rewrite{c.ID, file, firstDifference(c.Before[file], c.Texts[file])})
			}
		}
	}
	return all, nil
}
