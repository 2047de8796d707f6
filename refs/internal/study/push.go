package study

import (
	"errors"
	"fmt"
	"os"
	"time"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
)

// pushLock names the lock that lets one process of a clone use the remote at a time.
const pushLock = "push"

// Publish implements lab.Keeper.
func (s *Study) Publish(*lab.Change) error {
	if !s.Anchors() {
		return nil
	}
	err := s.PushPending()
	if err == nil {
		return nil
	}
	next := "it is pushed with the next command, or by git claimset anchor"
	if refusals := rules.Violations(err); len(refusals) > 0 {
		err, next = errors.New(refusals[0].Message), refusals[0].Hint
	} else if git.FailedFor(err, git.Declined) {
		next = declinedHint
	}
	return fmt.Errorf("committed here but not pushed, so not anchored, and its IDs are provisional: %w\n%s", err, next)
}

// PushPending pushes the unpushed commits, if there are any.
func (s *Study) PushPending() error {
	return s.ifUnpushed(func() error {
		_, err := s.push(automatic)
		return err
	})
}

// ifUnpushed calls contact under the push lock, but only if there are unpushed
// commits. If another process hit a network error while this one waited for the
// lock, it returns that error instead of waiting for a second timeout.
func (s *Study) ifUnpushed(contact func() error) error {
	asked := time.Now()
	return s.WithPushLock(func() error {
		f, err := s.Fork()
		if err != nil || len(f.Ours) == 0 { // another command has pushed them
			return err
		}
		failure := s.Lab.StatePath("push-failure")
		if info, err := os.Stat(failure); err == nil && info.ModTime().After(asked) {
			words, _ := os.ReadFile(failure)
			return errors.New(string(words))
		}
		if err = contact(); err != nil && len(rules.Violations(err)) == 0 && !git.FailedFor(err, git.Declined) {
			_ = lab.Replace(failure, []byte(err.Error())) // an optimisation, so its failure is harmless
		}
		return err
	})
}

// WithPushLock calls contact while holding this clone's push lock. If contact
// fails, the unpushed commits are marked provisional, because their IDs will now
// be printed.
func (s *Study) WithPushLock(contact func() error) error {
	release, err := s.Lab.Hold(pushLock)
	if err != nil {
		return err
	}
	defer release()
	if err = contact(); err != nil {
		tip, markErr := s.Tip()
		if markErr == nil {
			markErr = s.SetMark(provisional, tip)
		}
		return errors.Join(err, markErr)
	}
	return nil
}

// maxStalls is how often a push is repeated although no other clone has won the
// race, for example because the remote's ref was locked.
const maxStalls = 8

// push pushes the branch. If another clone pushed first, it replays the local
// commits on top and tries again, for as long as other clones keep winning.
func (s *Study) push(mode syncMode) (*Replay, error) {
	all := &Replay{}
	turns := startBackoff(s.Lab)
	for stalls := 0; ; {
		failure := s.pushInBatches(mode)
		if failure == nil {
			turns.won()
			return all, nil
		}
		raced := git.FailedFor(failure, git.Diverged)
		if raced {
			turns.lost()
		} else if !git.FailedFor(failure, git.TimedOut) {
			return all, failure
		}
		before, err := s.Pushed()
		if err != nil {
			return all, err
		}
		fetchErr := s.Fetch()
		f, err := s.Fork()
		if err != nil {
			return all, err
		}
		if len(f.Ours) > 0 && len(f.Theirs) == 0 && f.Pushed == before { // no push has landed, from any clone
			if stalls++; !raced || stalls > maxStalls || git.FailedFor(fetchErr, git.TimedOut) {
				return all, failure
			}
			continue
		}
		stalls = 0
		replay, err := s.integrate(mode)
		if all.add(replay); err != nil {
			return all, err
		}
		if f, err = s.Fork(); err != nil || len(f.Ours) == 0 {
			return all, err
		}
	}
}

// recordPush saves the receipt of a successful push, and updates the
// remote-tracking ref.
func (s *Study) recordPush(commit git.OID) error {
	if err := s.setPushed(commit); err != nil {
		return err
	}
	r, err := s.saveReceipt(commit)
	if err != nil {
		return err
	}
	s.Lab.Say(lab.Info, "pushed %s at seq %d (%s)", s.Branch(), r.Seq, commit.Short())
	return nil
}

// setPushed moves the remote-tracking ref. Git does that itself after a push,
// except in a single-branch clone.
func (s *Study) setPushed(commit git.OID) error {
	if known, err := s.Pushed(); err != nil || known == commit {
		return err
	}
	return s.Code.SetRef(layout.TrackingRef(s.Remote(), s.Name), commit)
}

// errNotPushed turns a network error into a refusal that names the command to
// repeat.
func (s *Study) errNotPushed(err error, verb string) error {
	if err == nil || len(rules.Violations(err)) > 0 {
		return err
	}
	refusal := rules.Refuse(rules.Anchor, "%s was not pushed: %v", s.Branch(), err)
	if git.FailedFor(err, git.Declined) {
		return refusal.Try(declinedHint)
	}
	return refusal.Try("the commits are in this clone only; run git claimset %s again later", verb)
}

func (s *Study) errDeskMode() error {
	return rules.Refuse(rules.Anchor, "the study %s is in desk mode, and has no remote", s.Name).Try("git claimset setup --study %s --remote origin", s.Name)
}

// Anchor commits pending changes, pushes the branch, and returns the receipt of
// its tip.
func (s *Study) Anchor() (r record.Receipt, err error) {
	if !s.Anchors() {
		return r, s.errDeskMode()
	}
	if err := s.CommitPapers(); err != nil {
		return r, err
	}
	err = s.WithPushLock(func() error {
		if _, err := s.push(automatic); err != nil {
			return err
		}
		pushed, err := s.Pushed()
		if err == nil {
			r, err = s.receipt(pushed, time.Now())
		}
		return err
	})
	return r, s.errNotPushed(err, "anchor")
}
