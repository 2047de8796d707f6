package study

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs/git"
)

// PendingReceiptsPath returns the file that holds the receipts of pushes until the
// next commit records them (§7.1).
func (s *Study) PendingReceiptsPath() string {
	return filepath.Join(s.Worktree.GitDir, "claimset-anchors-pending.jsonl")
}

func (s *Study) pendingReceipts() []record.Receipt {
	text, _ := os.ReadFile(s.PendingReceiptsPath()) // a lost receipt is replaced by a derived one
	kept, _ := record.ParseLines[record.Receipt](string(text))
	return kept
}

// Receipts implements lab.Keeper. It returns the pending receipts, followed by a
// derived one if no receipt names the last pushed commit.
func (s *Study) Receipts(held []record.Receipt) []record.Receipt {
	pending := record.NewReceipts(held, s.pendingReceipts())
	f, err := s.Fork()
	if err != nil || f.Base == "" || namesCommit(held, f.Base) || namesCommit(pending, f.Base) {
		return pending
	}
	commit, err := s.Code.Commit(f.Base)
	if err != nil {
		return pending
	}
	derived, err := s.derivedReceipt(commit)
	if err != nil || derived.Seq == 0 {
		return pending
	}
	return append(pending, derived)
}

func namesCommit(receipts []record.Receipt, commit git.OID) bool {
	want := canon.Text(string(commit))
	for _, r := range slices.Backward(receipts) {
		if r.Proof.Get("commit") == want {
			return true
		}
	}
	return false
}

// Made implements lab.Keeper.
func (s *Study) Made(r record.Receipt) bool {
	pushed, err := s.Pushed()
	if err != nil {
		return false
	}
	_, isAncestor, err := s.Code.Since(git.OID(r.Push().Commit), pushed)
	return err == nil && isAncestor
}

// receipt makes the receipt of a pushed commit, whose heads are read from that
// commit and never from the folder (§7.1).
func (s *Study) receipt(commit git.OID, at time.Time) (record.Receipt, error) {
	texts, err := s.textsAt(commit)
	if err != nil {
		return record.Receipt{}, err
	}
	r, err := texts.Heads()
	r.Service, r.At = record.GitRemote, event.TimeOf(at)
	r.Proof = canon.Marshal(record.Push{Remote: s.Remote(), Branch: s.Branch(), Commit: string(commit)})
	return r, err
}

// derivedReceipt stands in for the receipt of a push that this clone did not make.
func (s *Study) derivedReceipt(pushed *git.Commit) (record.Receipt, error) {
	r, err := s.receipt(pushed.ID, pushed.Time)
	r.Derived = true
	return r, err
}

// saveReceipt saves the receipt of a push, and drops the pending receipts that the
// pushed commit contains. The caller holds the push lock.
func (s *Study) saveReceipt(commit git.OID) (record.Receipt, error) {
	r, err := s.receipt(commit, time.Now())
	if err != nil {
		return r, err
	}
	texts, err := s.textsAt(commit)
	if err != nil {
		return r, err
	}
	filed, _ := record.ParseLines[record.Receipt](texts[record.ReceiptsPath])
	return r, lab.Replace(s.PendingReceiptsPath(), []byte(record.FormatLines(record.NewReceipts(filed, append(s.pendingReceipts(), r)))))
}

// dropOrphanedReceipts removes the pending receipts of commits that the remote
// lost, and that a replay has therefore replaced.
func (s *Study) dropOrphanedReceipts(tip git.OID) error {
	pending := s.pendingReceipts()
	var kept []record.Receipt
	for _, r := range pending {
		if _, isAncestor, err := s.Code.Since(git.OID(r.Push().Commit), tip); err != nil {
			return err
		} else if isAncestor {
			kept = append(kept, r)
		}
	}
	if len(kept) == len(pending) {
		return nil
	}
	return lab.Replace(s.PendingReceiptsPath(), []byte(record.FormatLines(kept)))
}
