package refs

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
)

// Publish implements lab.Keeper.
func (s *Study) Publish(*lab.Change) error {
	if !s.Anchors() {
		return nil
	}
	err := s.forUnpushed(func() error {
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

// forUnpushed is exchange for a talk that is needed only while commits wait.
// Writers that queued behind a dead network do not each wait for it.
func (s *Study) forUnpushed(talk func() error) error {
	asked := time.Now()
	return s.exchange(func() error {
		f, err := s.Fork()
		if err != nil || len(f.Ours) == 0 { // another command has pushed them
			return err
		}
		failure := s.lab.StatePath("push-failure")
		if info, err := os.Stat(failure); err == nil && info.ModTime().After(asked) {
			words, _ := os.ReadFile(failure)
			return errors.New(string(words))
		}
		if err = talk(); err != nil && len(rules.Violations(err)) == 0 {
			_ = lab.Replace(failure, []byte(err.Error())) // only saves others time
		}
		return err
	})
}

// exchange runs one talk with the remote at a time. If it fails, the commits
// that wait will be reported as they are.
func (s *Study) exchange(talk func() error) error {
	release, err := s.lab.Hold("push")
	if err != nil {
		return err
	}
	defer release()
	if err = talk(); err != nil {
		if tip, tipErr := s.Tip(); tipErr == nil {
			return errors.Join(err, s.mark(provisional, tip))
		}
	}
	return err
}

// push sends the branch, replaying on top of whatever other clones pushed first.
// With renumber, it may change IDs that have been printed.
func (s *Study) push(renumber bool) (*Replay, error) {
	const tries = 30
	all := &Replay{}
	var failure error
	for try := range tries {
		tip, err := s.Tip()
		if err != nil {
			return all, err
		}
		if failure = s.code.Push(s.Remote(), tip, Ref(s.Name)); failure == nil {
			return all, s.pushed(tip)
		}
		timedOut := git.FailedFor(failure, git.TimedOut)
		if !timedOut && !git.FailedFor(failure, git.Diverged) {
			return all, failure
		}
		time.Sleep(rand.N(time.Duration(try)*20*time.Millisecond + 1)) // racing clones fall out of step
		if err := s.fetch(); err != nil {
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

// pushed notes that the remote has a commit.
func (s *Study) pushed(commit git.OID) error {
	r, err := s.keepReceipt(commit)
	if err != nil {
		return err
	}
	// Git moves the tracking ref itself, except in a single-branch clone.
	if known, err := s.Pushed(); err != nil {
		return err
	} else if known != commit {
		if err := s.code.SetRef(TrackingRef(s.Remote(), s.Name), commit); err != nil {
			return err
		}
	}
	s.lab.Say(lab.Info, "pushed %s at seq %d (%s)", s.Branch(), r.Seq, commit.Short())
	return nil
}

// notPushed turns a failure of the network into a refusal.
func (s *Study) notPushed(err error, verb string) error {
	if err == nil || len(rules.Violations(err)) > 0 {
		return err
	}
	return rules.Refuse(rules.Anchor, "%s was not pushed: %v", s.Branch(), err).Try("the commits are safe here; run git claimset %s again later", verb)
}

func (s *Study) atDesk() error {
	return rules.Refuse(rules.Anchor, "the study %s is in desk mode, and has no remote", s.Name).Try("git claimset setup --study %s --remote origin", s.Name)
}

// Anchor commits what waits, pushes the branch, and returns the receipt of its tip.
func (s *Study) Anchor() (r record.Receipt, err error) {
	if !s.Anchors() {
		return r, s.atDesk()
	}
	if err := s.CommitPapers(); err != nil {
		return r, err
	}
	err = s.exchange(func() error {
		if _, err := s.push(false); err != nil {
			return err
		}
		pushed, err := s.Pushed()
		if err == nil {
			r, err = s.receipt(pushed, time.Now())
		}
		return err
	})
	return r, s.notPushed(err, "anchor")
}
