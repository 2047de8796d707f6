package study

import (
	"fmt"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
)

// A Replay describes how local commits were put on top of the remote's.
type Replay struct {
	Received int `json:"received"` // commits
	Replayed int `json:"replayed"`
	// Renamed lists the events whose IDs changed, in the order of the record.
	Renamed []Renaming `json:"renamed"`
	Remarks []string   `json:"remarks"`
	// Backup is the ref that keeps the commits as they were.
	Backup string `json:"backup,omitempty"`
}

// A Renaming is an event's ID before and after a replay.
type Renaming struct {
	Old event.ID `json:"old"`
	New event.ID `json:"new"`
}

// add merges the result of a later replay of the same events into r.
func (r *Replay) add(later *Replay) {
	if later == nil {
		return
	}
	r.Received += later.Received
	r.Replayed = max(r.Replayed, later.Replayed)
	r.Remarks = append(r.Remarks, later.Remarks...)
	if r.Backup == "" {
		r.Backup = later.Backup
	}
	earlier := map[event.ID]int{}
	for i, renaming := range r.Renamed {
		earlier[renaming.New] = i
	}
	for _, renaming := range later.Renamed {
		if i, again := earlier[renaming.Old]; again {
			r.Renamed[i].New = renaming.New
		} else {
			r.Renamed = append(r.Renamed, renaming)
		}
	}
}

// integrate fast-forwards the branch to the remote-tracking branch, or replays the
// local commits on top of it.
func (s *Study) integrate(renumber bool) (done *Replay, err error) {
	err = s.Lab.WhenCommitted(func(texts lab.Texts) error {
		f, err := s.Fork()
		switch {
		case err != nil || len(f.Theirs) == 0:
			return err
		case len(f.Ours) == 0:
			done = &Replay{Received: len(f.Theirs)}
			return s.fastForward(f)
		}
		if err := s.checkReplayable(f, texts); err != nil {
			return err
		}
		done, err = s.replay(f, renumber)
		return err
	})
	return done, err
}

func (s *Study) fastForward(f Fork) error {
	if err := s.checkAppendOnly(f.Base, f.Pushed); err != nil {
		return err
	}
	return s.update(update{From: f.Tip, To: f.Pushed})
}

func (s *Study) checkReplayable(f Fork, texts lab.Texts) error {
	filed, _ := record.ParseLines[record.Receipt](texts[record.ReceiptsPath])
	receipts := append(filed, s.pendingReceipts()...)
	for _, c := range f.Ours {
		if namesCommit(receipts, c.ID) || c.ID == s.Marked(Received) {
			return rules.Refuse(rules.L1, "%s on %s no longer holds the commit %s, which was pushed there: the remote's history was rewritten", s.Branch(), s.Remote(), c.ID.Short()).
				Try("keep this clone, which has the true record; git claimset verify --remote shows the difference")
		}
	}
	if begun, err := s.textsAt(f.Base); err != nil {
		return err
	} else if begun[record.MainLogPath] == "" {
		return rules.Refuse(rules.Layout, "%s has another study that is also called %s", s.Remote(), s.Name).
			Try("push this one to another remote: git claimset setup --study %s --remote REMOTE", s.Name)
	}
	return s.checkAppendOnly(f.Base, f.Pushed)
}

// replay rewrites the local commits on top of the remote's. It builds the new
// commits as objects, and changes the checkout only if all of them succeed.
func (s *Study) replay(f Fork, renumber bool) (*Replay, error) {
	reported := renumber || slices.ContainsFunc(f.Ours, func(c *git.Commit) bool { return c.ID == s.Marked(provisional) })
	p, err := s.replayer(f, reported)
	if err != nil {
		return nil, err
	}
	ours, err := history.Read(s.Code.Repo, f.Base, f.Tip)
	if err != nil {
		return nil, err
	}
	theirs, err := s.Code.Diff(f.Base, f.Pushed)
	if err != nil {
		return nil, err
	}
	needsSync := rules.Refuse(rules.Record, "%s has events from another clone, and this one has events that were written offline", s.Remote()).
		Try("git claimset sync puts this clone's events after them, and prints their new IDs")
	if reported && !renumber && sharesLog(ours, theirs) {
		return nil, needsSync
	}
	done, tip := &Replay{Received: len(f.Theirs), Replayed: len(f.Ours)}, f.Pushed
	var untracked []string
	for _, c := range ours.Commits {
		step, err := c.Step()
		if err != nil {
			return nil, err
		}
		if tip, err = s.replayCommit(p, c, step, tip, theirs); err != nil {
			return nil, fmt.Errorf("the commit %s cannot be replayed: %w", c.ID.Short(), err)
		}
		for _, e := range step.Events {
			if now := p.Renamed[e.ID]; now != e.ID && e.Origin == nil {
				done.Renamed = append(done.Renamed, Renaming{e.ID, now})
			}
			if e.Type == event.TypeSource {
				untracked = append(untracked, record.PrivateDir+"/"+record.SourcesDir+"/"+string(e.ID))
			}
		}
		for _, k := range step.KeptOut {
			untracked = append(untracked, k.Path)
		}
	}
	if done.Remarks = p.Remarks; reported && !renumber && len(done.Renamed)+len(done.Remarks) > 0 {
		return nil, needsSync
	}
	if done.Backup, err = s.backUp(f.Tip); err != nil {
		return nil, err
	}
	a := update{From: f.Tip, To: tip, Replayed: true, Results: p.Fates, Provisional: reported}
	for _, file := range untracked {
		if now := p.Path(file); now != file {
			a.Moves = append(a.Moves, event.Move{From: file, To: now})
		}
	}
	return done, s.update(a)
}

func (s *Study) replayer(f Fork, reported bool) (*lab.Replayer, error) {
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
	p, err := lab.NewReplayer(texts, append(s.pendingReceipts(), derived), open, reported)
	if err == nil {
		p.ReadRowsFrom(theirs, ours)
	}
	return p, err
}

// sharesLog reports whether both sides have added to one log.
func sharesLog(ours *history.History, theirs []git.Difference) bool {
	return slices.ContainsFunc(theirs, func(d git.Difference) bool {
		file, _ := layout.InLab(d.Path)
		_, isLog := record.LogName(file)
		return isLog && slices.ContainsFunc(ours.Commits, func(c *history.Revision) bool { return c.Added(file) != "" })
	})
}

// replayCommit returns the commit that c becomes on top of onto, or onto itself
// if nothing is left of it.
func (s *Study) replayCommit(p *lab.Replayer, c *history.Revision, step lab.Step, onto git.OID, theirs []git.Difference) (git.OID, error) {
	change, err := p.Replay(step)
	if change == nil || err != nil {
		return onto, err
	}
	edits, err := s.store(change, p.Texts)
	if err != nil {
		return "", err
	}
	for _, d := range c.Differences {
		path := d.Path
		if _, replayed := layout.AppendOnly(path); replayed {
			continue
		} else if file, ok := layout.InLab(path); ok {
			path = layout.LabDir + "/" + p.Path(file)
		}
		if slices.ContainsFunc(theirs, func(t git.Difference) bool { return t.Path == path && t.New.ID != d.New.ID }) {
			p.Remarks = append(p.Remarks, path+" was changed in both clones; this one's version is now the latest, and the other's is in the history")
		}
		edits[path] = d.New
	}
	if len(step.Events) == 0 {
		change.Subject = c.Subject()
	}
	for _, pin := range c.FurtherParents() {
		change.Pins = append(change.Pins, string(pin))
	}
	parent, err := s.Code.Commit(onto)
	if err != nil {
		return "", err
	}
	return s.commitOn(parent, change, edits)
}
