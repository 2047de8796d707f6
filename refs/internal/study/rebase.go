package study

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs/git"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
)

// A rebase builds the commits of a replay, one local commit at a time.
type rebase struct {
	*lab.Replayer
	study *Study
	tip   git.OID // the last commit built so far

	theirChanges []git.Difference
	theirCommits map[string]*git.Commit // by nonce
	lost         commitSet              // local commits that the remote once had
	planWaits    bool                   // a plan was replayed since the last of those

	events    []*event.Event // as they were
	renamings []Renaming
	untracked []string // files of the events that no commit holds
}

func (s *Study) newRebase(f Fork, printed bool, lost commitSet) (*rebase, error) {
	r := &rebase{study: s, tip: f.Pushed, theirCommits: byNonce(f.Theirs), lost: lost}
	texts, err := s.textsAt(f.Pushed)
	if err != nil {
		return nil, err
	}
	open, err := history.OpenAttempts(s.Code.Repo, f.Pushed)
	if err != nil {
		return nil, err
	}
	derived, err := s.derivedReceipt(f.Theirs[len(f.Theirs)-1])
	if err != nil {
		return nil, err
	}
	theirs, err := s.Files(f.Pushed)
	if err != nil {
		return nil, err
	}
	ours, err := s.Files(f.Tip)
	if err != nil {
		return nil, err
	}
	if r.Replayer, err = lab.NewReplayer(texts, append(r.stillValid(s.pendingReceipts()), derived), open, printed); err != nil {
		return nil, err
	}
	r.SignFor(s.Lab)
	r.ReadRowsFrom(theirs, ours)
	r.theirChanges, err = s.Code.Diff(f.Base, f.Pushed)
	return r, err
}

func byNonce(commits []*git.Commit) map[string]*git.Commit {
	found := make(map[string]*git.Commit, len(commits))
	for _, c := range commits {
		found[history.Nonce(c)] = c
	}
	return found
}

// stillValid removes the receipts of commits that the rebase replaces.
func (r *rebase) stillValid(receipts []record.Receipt) []record.Receipt {
	return slices.DeleteFunc(receipts, func(receipt record.Receipt) bool { return r.lost[git.OID(receipt.Push().Commit)] })
}

// pick replays one commit, unless the remote has a copy of it already.
func (r *rebase) pick(c *history.Revision, printed bool) error {
	step, err := c.Step()
	if err != nil {
		return err
	}
	step.Unreported, step.Receipts = !printed, r.stillValid(step.Receipts)
	if theirs := r.theirCommits[history.Nonce(c.Commit)]; theirs != nil {
		err = r.skip(step, theirs)
	} else {
		err = r.apply(c, step)
	}
	if err != nil {
		return err
	}
	for _, e := range step.Events {
		if e.Origin != nil {
			continue
		}
		r.events = append(r.events, e)
		if now := r.Renamed[e.ID]; now != e.ID {
			r.renamings = append(r.renamings, Renaming{e.ID, now})
		}
		if e.Type == event.TypeSource {
			r.untracked = append(r.untracked, path.Join(record.PrivateDir, record.SourcesDir, string(e.ID)))
		}
	}
	for _, k := range step.KeptOut {
		r.untracked = append(r.untracked, k.Path)
	}
	return r.anchorPlansAgain(c.ID)
}

func (r *rebase) skip(ours lab.Step, theirs *git.Commit) error {
	h, err := history.Read(r.study.Code.Repo, theirs.Parent(), theirs.ID)
	if err != nil {
		return err
	}
	step, err := h.Commits[0].Step()
	r.Skip(ours, step)
	return err
}

// apply adds the commit that c becomes, if anything is left of it.
func (r *rebase) apply(c *history.Revision, step lab.Step) error {
	change, err := r.Replay(step)
	if change == nil || err != nil {
		return err
	}
	edits, err := r.study.store(change, r.Texts)
	if err != nil {
		return err
	}
	r.copyFiles(c, edits)
	r.checkTimestamps(step)
	r.planWaits = r.planWaits || slices.ContainsFunc(step.Events, isPlan)
	if len(step.Events) == 0 || c.Subject() == restoreSubject {
		change.Subject = c.Subject()
	}
	for _, pin := range c.FurtherParents() {
		change.Pins = append(change.Pins, string(pin))
	}
	parent, err := r.study.Code.Commit(r.tip)
	if err == nil {
		r.tip, err = r.study.commitOn(parent, change, history.Nonce(c.Commit), edits)
	}
	return err
}

func isPlan(e *event.Event) bool { return e.Type == event.TypePlan }

// copyFiles adds c's changes outside the logs to edits, under their new paths.
func (r *rebase) copyFiles(c *history.Revision, edits git.Edits) {
	for _, d := range c.Differences {
		name := d.Path
		if _, replayed := layout.AppendOnly(name); replayed {
			continue
		} else if file, ok := layout.InLab(name); ok {
			name = path.Join(layout.LabDir, r.Path(file))
		}
		if slices.ContainsFunc(r.theirChanges, func(t git.Difference) bool { return t.Path == name && t.New.ID != d.New.ID }) {
			r.Remarks = append(r.Remarks, name+" was changed in both clones; this one's version is now the latest, and the other's is in the history")
		}
		edits[name] = d.New
	}
}

// checkTimestamps remarks on timestamp tokens that the replay has invalidated.
func (r *rebase) checkTimestamps(step lab.Step) {
	for _, receipt := range step.Receipts {
		if receipt.Service == record.RFC3161 && !strings.Contains(r.Texts[record.ReceiptsPath], string(receipt.Proof)) {
			r.Remarks = append(r.Remarks, fmt.Sprintf("the timestamp of %s is of a log head that has changed, and is left out", receipt.At))
		}
	}
}

// anchorPlansAgain gives replayed plans a receipt if the commit that was just
// picked had anchored them, so that their runs stay confirmatory. The push then
// stops at the new commit, which makes the receipt true.
func (r *rebase) anchorPlansAgain(picked git.OID) error {
	if !r.planWaits || !r.lost[picked] {
		return nil
	}
	receipt, err := r.study.receipt(r.tip, time.Now())
	receipt.Derived, r.planWaits = true, false
	r.AddReceipt(receipt)
	return err
}

// moves returns the renamings of the files that git does not hold.
func (r *rebase) moves() (moves []event.Move) {
	for _, file := range r.untracked {
		if now := r.Path(file); now != file {
			moves = append(moves, event.Move{From: file, To: now})
		}
	}
	return moves
}
