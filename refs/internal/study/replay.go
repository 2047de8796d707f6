package study

import (
	"errors"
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

	events []*event.Event // the local events, as they were before the first replay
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
	if r.events == nil {
		r.events = later.events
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
// local commits on top of it. The caller holds the push lock.
//
// Git's maintenance can delete an object that was just fetched or written, before a ref
// reaches it. If that is noticed before the checkout has changed, the work is done again.
func (s *Study) integrate(mode syncMode) (*Replay, error) {
	const maxTries = 3
	for try := 1; ; try++ {
		done, err := s.integrateFetched(mode)
		if !errors.Is(err, git.ErrMissing) || try == maxTries || layout.Exists(s.Lab.StatePath(updateFile)) {
			return done, err
		}
		if fetchErr := s.fetchAgain(); fetchErr != nil {
			return nil, errors.Join(err, fetchErr)
		}
	}
}

// fetchAgain gets the remote's new commits once more. Git does not store a fetched object
// that it has already, even in a pack that git repack -ad is about to drop as unreachable.
func (s *Study) fetchAgain() error {
	f, err := s.Fork()
	if err != nil || f.Base == "" {
		return err
	}
	if err := s.Code.MoveRef(layout.TrackingRef(s.Remote(), s.Name), f.Pushed, f.Base); err != nil {
		return err
	}
	return s.Fetch()
}

func (s *Study) integrateFetched(mode syncMode) (done *Replay, err error) {
	err = s.Lab.WhenCommitted(func(texts lab.Texts) error {
		f, err := s.Fork()
		switch {
		case err != nil || len(f.Theirs) == 0:
			return err
		case len(f.Ours) == 0:
			done = &Replay{Received: len(f.Theirs)}
			return s.fastForward(f)
		}
		lost := s.pushedBefore(f, texts)
		if len(lost) > 0 && mode != restoring {
			return s.errRewound(f, lost)
		}
		if err := s.checkReplayable(f); err != nil {
			return err
		}
		done, err = s.replay(f, mode, lost)
		return err
	})
	return done, err
}

func (s *Study) fastForward(f Fork) error {
	if err := s.checkAppendOnly(f.Base, f.Pushed); err != nil {
		return err
	}
	u := update{From: f.Tip, To: f.Pushed}
	if err := s.checkFilesPresent(u); err != nil {
		return err
	}
	return s.update(u)
}

func (s *Study) checkReplayable(f Fork) error {
	if shared, err := s.textsAt(f.Base); err != nil {
		return err
	} else if shared[record.MainLogPath] == "" {
		return rules.Refuse(rules.Layout, "%s has another study that is also called %s", s.Remote(), s.Name).
			Try("push this one to another remote: git claimset setup --study %s --remote REMOTE", s.Name)
	}
	return s.checkAppendOnly(f.Base, f.Pushed)
}

// replay rewrites the local commits on top of the remote's. It builds the new
// commits as objects, and changes the checkout only if all of them succeed.
func (s *Study) replay(f Fork, mode syncMode, lost commitSet) (*Replay, error) {
	printed := len(f.Ours) // the number of commits whose IDs have been printed
	if mode == automatic {
		last := s.Marked(provisional)
		printed = 1 + slices.IndexFunc(f.Ours, func(c *git.Commit) bool { return c.ID == last })
	}
	r, err := s.newRebase(f, printed > 0, lost)
	if err != nil {
		return nil, err
	}
	ours, err := history.Read(s.Code.Repo, f.Base, f.Tip)
	if err != nil {
		return nil, err
	}
	u := update{From: f.Tip, Replayed: true, Provisional: printed > 0}
	for i, c := range ours.Commits {
		if err := r.pick(c, i < printed); err != nil {
			return nil, fmt.Errorf("the commit %s cannot be replayed: %w", c.ID.Short(), err)
		}
		if i >= printed {
			continue
		}
		if mode == automatic && len(r.renamings)+len(r.Remarks) > 0 {
			return nil, rules.Refuse(rules.Record, "%s has events from another clone, and this one has events that were written offline", s.Remote()).
				Try("git claimset sync puts this clone's events after them, and prints their new IDs")
		}
		u.Printed = r.tip
	}
	done := &Replay{Received: len(f.Theirs), Replayed: len(f.Ours), Renamed: r.renamings, Remarks: r.Remarks, events: r.events}
	if printed > 0 { // nobody has seen the commits of a command that is still running
		if done.Backup, err = s.backUp(f.Tip); err != nil {
			return nil, err
		}
	}
	u.To, u.Results, u.Moves = r.tip, r.Fates, r.moves()
	if err := s.protect(u); err != nil {
		return nil, err
	}
	return done, s.update(u)
}
