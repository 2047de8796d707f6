package study

import (
	"errors"
	"fmt"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
)

// restoreSubject is the subject of the commit that records a restoration.
const restoreSubject = "claimset lab: put back what the remote lost"

type commitSet map[git.OID]bool

// pushedBefore returns the unpushed commits that the remote is known to have had:
// those that a receipt names, and the last one fetched. If there are any, the
// remote's history was rewound. Texts are the files at the branch's tip.
func (s *Study) pushedBefore(f Fork, texts lab.Texts) commitSet {
	filed, _ := record.ParseLines[record.Receipt](texts[record.ReceiptsPath]) // a write refuses a damaged line
	named := commitSet{s.Marked(Received): true}
	for _, r := range append(filed, s.pendingReceipts()...) {
		named[git.OID(r.Push().Commit)] = true
	}
	lost := commitSet{}
	for _, c := range f.Ours {
		if named[c.ID] {
			lost[c.ID] = true
		}
	}
	return lost
}

func (s *Study) errRewound(f Fork, lost commitSet) *rules.Violation {
	first := f.Ours[slices.IndexFunc(f.Ours, func(c *git.Commit) bool { return lost[c.ID] })]
	return rules.Refuse(rules.L1, "%s on %s no longer holds the commit %s, which was pushed there: the remote's history was rewritten", s.Branch(), s.Remote(), first.ID.Short()).
		Try("keep this clone, which has the true record; git claimset verify --remote shows the difference. If the remote was restored from a backup, git claimset sync --restored puts back what it lost")
}

// Rewound returns a violation if the remote, as it was last fetched, lacks
// commits that it once had.
func (s *Study) Rewound() (*rules.Violation, error) {
	f, err := s.Fork()
	if err != nil || len(f.Ours) == 0 || f.Pushed == "" {
		return nil, err
	}
	texts, err := s.textsAt(f.Tip)
	if lost := s.pushedBefore(f, texts); len(lost) > 0 {
		return s.errRewound(f, lost), nil
	}
	return nil, err
}

// refetchAndCheck finds out whether a push was declined because the remote was
// rewound. If it cannot be fetched, the caller reports the push's own error.
func (s *Study) refetchAndCheck(mode syncMode) error {
	if mode == restoring || s.Fetch() != nil {
		return nil
	}
	rewound, err := s.Rewound()
	if rewound != nil {
		return rewound
	}
	return err
}

// SyncRestored is Sync for a remote that has lost commits, for example because it
// was restored from a backup. It pushes them again, with a note by the actor by
// that says so.
func (s *Study) SyncRestored(by event.ID) (*Replay, error) {
	all := &Replay{}
	if !s.Anchors() {
		return all, s.errDeskMode()
	}
	restored := false
	err := s.WithPushLock(func() (err error) {
		if restored, err = s.recordRestoration(by); err != nil {
			return err
		}
		return s.fetchAndPush(all, restoring)
	})
	s.explainRenumbering(all, restored)
	return all, s.errNotPushed(err, "sync --restored")
}

// recordRestoration writes a note about the events that the remote lacks, and
// reports whether there are any. The note is written first, so that it is pushed
// with them even if this command is killed.
func (s *Study) recordRestoration(by event.ID) (bool, error) {
	if err := s.Fetch(); errors.Is(err, git.ErrMissing) { // the backup is older than the study
		err = s.Code.DeleteRef(layout.TrackingRef(s.Remote(), s.Name))
		if err != nil {
			return false, err
		}
	} else if err != nil {
		return false, err
	}
	f, err := s.Fork()
	if err != nil {
		return false, err
	}
	events, last, err := s.lostEvents(f)
	if err != nil {
		return false, err
	} else if len(events) == 0 {
		s.Lab.Say(lab.Info, "%s lacks no event that this clone had seen there", s.Remote())
		return false, nil
	}
	for _, c := range slices.Backward(f.Ours) {
		if c.ID == last {
			break
		} else if c.Subject() == restoreSubject { // an earlier attempt wrote the note
			return true, nil
		}
	}
	note := &event.Note{
		Text: fmt.Sprintf("The remote had lost %s that had been pushed to it, up to the commit %s. They were put back from a clone with git claimset sync --restored, so the remote no longer shows when they first arrived.",
			prose.Count(len(events), "event"), last),
	}
	for _, e := range events {
		if e.Type != event.TypeResult && e.Log == "" && e.Origin == nil {
			note.RefersTo = append(note.RefersTo, e.ID)
		}
	}
	_, err = s.Lab.Store(func(tx *lab.Tx) error {
		tx.Subject = restoreSubject
		_, err := tx.Append(lab.Draft{By: by, Body: note})
		return err
	})
	if err == nil {
		s.Lab.Say(lab.Info, "putting back %s that %s had lost", prose.Count(len(events), "event"), s.Remote())
	}
	return true, err
}

// lostEvents returns the events that the remote once had and no clone has put
// back, and the last commit that it had.
func (s *Study) lostEvents(f Fork) (events []*event.Event, last git.OID, err error) {
	h, err := history.Read(s.Code.Repo, f.Base, f.Tip)
	if err != nil || len(h.Commits) == 0 {
		return nil, "", err
	}
	lost := s.pushedBefore(f, h.Commits[len(h.Commits)-1].Texts)
	theirs := byNonce(f.Theirs)
	var pending []*event.Event
	for _, c := range h.Commits {
		step, err := c.Step()
		if err != nil {
			return nil, "", err
		}
		if theirs[history.Nonce(c.Commit)] == nil {
			pending = append(pending, step.Events...)
		}
		if lost[c.ID] {
			events, pending, last = append(events, pending...), nil, c.ID
		}
	}
	return events, last, nil
}
