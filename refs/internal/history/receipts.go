package history

import (
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs/git"
)

// CheckReceipts checks that each of the branch's receipts names a commit in h, and
// that the commit contains the receipt's heads (L14). The history must be the
// remote's whole branch.
func (h *History) CheckReceipts(verified *verify.Report, branch string, receipts []record.Receipt) {
	place := h.positions()
	shallow := len(h.Commits) > 0 && h.Commits[0].Parent() != ""
	unseen := 0
	for _, r := range receipts {
		push := r.Push()
		commit := git.OID(push.Commit)
		switch i, found := place[commit]; {
		case push.Branch != branch:
		case found:
			h.checkHeads(verified, r, i)
		case shallow:
			unseen++
		default:
			verified.Fail(rules.Refuse(rules.L14, "a receipt of %s names the commit %s, which is not on the remote's %s", r.At, commit.Short(), branch))
		}
	}
	if shallow {
		verified.Warn(rules.L14, "not checked: %s and the history before %s, since this clone is shallow; git fetch --unshallow brings it", prose.Count(unseen, "receipt"), h.Commits[0].ID.Short())
	}
}

func (h *History) checkHeads(verified *verify.Report, r record.Receipt, i int) {
	c := h.Commits[i]
	for _, entry := range r.Heads() {
		file, head := record.LogPath(entry.Key), entry.Value
		holds := func(c *Revision) bool { return holdsHead(c.Texts[file], head) }
		if holds(c) {
			continue
		}
		last, _ := event.Last(c.Texts[file])
		if later := slices.IndexFunc(h.Commits[i:], holds); later > 0 && (last == nil || last.Seq < head.Seq) {
			verified.Warn(rules.L14, "a receipt names seq %d of %s, which its commit %s lacks and the later commit %s holds: the race of tools before v0.15",
				head.Seq, file, c.ID.Short(), h.Commits[i+later].ID.Short())
		} else {
			verified.Fail(rules.Refuse(rules.L14, "a receipt of %s names seq %d of %s, which its commit %s does not hold", r.At, head.Seq, file, c.ID.Short()))
		}
	}
}

// holdsHead reports whether a log has this event. It is nearly always the last.
func holdsHead(log string, head record.Head) bool {
	for log != "" {
		e, err := event.Last(log)
		if e == nil || err != nil || e.Seq <= head.Seq {
			return e != nil && err == nil && record.HeadOf(e) == head
		}
		log = log[:strings.LastIndexByte(strings.TrimSuffix(log, "\n"), '\n')+1]
	}
	return false
}

// CheckHeads checks that the commits of h hold the heads that their receipts name
// (L14). It ignores the receipts of other commits.
func CheckHeads(h *History, verified *verify.Report, receipts []record.Receipt) {
	place := h.positions()
	for _, r := range receipts {
		if i, found := place[git.OID(r.Push().Commit)]; found {
			h.checkHeads(verified, r, i)
		}
	}
}

func (h *History) positions() map[git.OID]int {
	place := make(map[git.OID]int, len(h.Commits))
	for i, c := range h.Commits {
		place[c.ID] = i
	}
	return place
}
