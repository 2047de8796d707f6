package study

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
)

// Publish implements lab.Keeper.
func (s *Study) Publish(*lab.Change) error {
	if !s.Anchors() {
		return nil
	}
	err := s.pushPending(func() error {
		_, err := s.push(false)
		return err
	})
	if err == nil {
		return nil
	}
	next := "it is pushed with the next command, or by git claimset anchor"
	if refusals := rules.Violations(err); len(refusals) > 0 {
		err, next = errors.New(refusals[0].Message), refusals[0].Hint
	}
	return fmt.Errorf("committed here but not pushed, so not anchored, and its IDs are provisional: %w\n%s", err, next)
}

// pushPending calls contact under the push lock, but only if there are unpushed
// commits. If another process hit a network error while this one waited for the
// lock, it returns that error instead of waiting for a second timeout.
func (s *Study) pushPending(contact func() error) error {
	asked := time.Now()
	return s.withPushLock(func() error {
		f, err := s.Fork()
		if err != nil || len(f.Ours) == 0 { // another command has pushed them
			return err
		}
		failure := s.Lab.StatePath("push-failure")
		if info, err := os.Stat(failure); err == nil && info.ModTime().After(asked) {
			words, _ := os.ReadFile(failure)
			return errors.New(string(words))
		}
		if err = contact(); err != nil && len(rules.Violations(err)) == 0 {
			_ = lab.Replace(failure, []byte(err.Error())) // an optimisation, so its failure is harmless
		}
		return err
	})
}

// withPushLock calls contact while holding this clone's push lock. If contact
// fails, the unpushed commits are marked provisional, because their IDs will now
// be printed.
func (s *Study) withPushLock(contact func() error) error {
	release, err := s.Lab.Hold("push")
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

// push pushes the branch. If another clone pushed first, it replays the local
// commits on top and tries again. It changes IDs that were already printed only if
// renumber is set.
func (s *Study) push(renumber bool) (*Replay, error) {
	const tries = 30
	all := &Replay{}
	var failure error
	for try := range tries {
		tip, err := s.Tip()
		if err != nil {
			return all, err
		}
		if failure = s.Code.Push(s.Remote(), tip, layout.Ref(s.Name)); failure == nil {
			return all, s.recordPush(tip)
		}
		timedOut := git.FailedFor(failure, git.TimedOut)
		if !timedOut && !git.FailedFor(failure, git.Diverged) {
			return all, failure
		}
		time.Sleep(rand.N(time.Duration(try)*20*time.Millisecond + 1)) // jitter, so that clones do not collide again
		if err := s.Fetch(); err != nil {
			return all, failure
		}
		f, err := s.Fork()
		if err != nil {
			return all, err
		}
		if timedOut && len(f.Ours) > 0 {
			return all, failure
		}
		replay, err := s.integrate(renumber)
		if all.add(replay); err != nil {
			return all, err
		}
		if f, err = s.Fork(); err != nil || len(f.Ours) == 0 {
			return all, err
		}
	}
	return all, fmt.Errorf("gave up after %d tries: %w", tries, failure)
}

// recordPush saves the receipt of a successful push, and updates the
// remote-tracking ref.
func (s *Study) recordPush(commit git.OID) error {
	r, err := s.saveReceipt(commit)
	if err != nil {
		return err
	}
	// Git moves the tracking ref itself, except in a single-branch clone.
	if known, err := s.Pushed(); err != nil {
		return err
	} else if known != commit {
		if err := s.Code.SetRef(layout.TrackingRef(s.Remote(), s.Name), commit); err != nil {
			return err
		}
	}
	s.Lab.Say(lab.Info, "pushed %s at seq %d (%s)", s.Branch(), r.Seq, commit.Short())
	return nil
}

// errNotPushed turns a network error into a refusal that names the command to
// repeat.
func (s *Study) errNotPushed(err error, verb string) error {
	if err == nil || len(rules.Violations(err)) > 0 {
		return err
	}
	return rules.Refuse(rules.Anchor, "%s was not pushed: %v", s.Branch(), err).Try("the commits are safe here; run git claimset %s again later", verb)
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
	err = s.withPushLock(func() error {
		if _, err := s.push(false); err != nil {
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
