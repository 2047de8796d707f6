package refs

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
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
	asked := time.Now()
	err := s.exchange(func() error {
		f, err := s.Fork()
		if err != nil || len(f.Ours) == 0 { // another command has pushed it
			return err
		}
		// Writers that queued behind a dead network do not each wait for it.
		failure := s.lab.StatePath("push-failure")
		if info, err := os.Stat(failure); err == nil && info.ModTime().After(asked) {
			words, _ := os.ReadFile(failure)
			return errors.New(string(words))
		}
		if _, err = s.push(false); err != nil {
			_ = lab.Replace(failure, []byte(err.Error())) // only saves others time
		}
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

// fetch brings the tracking ref up to date. It gives git.ErrMissing if the
// remote lacks the branch.
func (s *Study) fetch() error {
	return s.code.Fetch(s.Remote(), "+"+Ref(s.Name)+":"+TrackingRef(s.Remote(), s.Name))
}

// Refresh implements lab.Keeper. It also pushes what waits, since a plan that is
// not anchored is one of the refusals that it can cure.
func (s *Study) Refresh() bool {
	before, err := s.Fork()
	if err != nil || !s.Anchors() {
		return false
	}
	if _, err = s.sync(false); err != nil && len(before.Ours) > 0 {
		s.lab.Say(lab.Warning, "%d commit(s) cannot be pushed: %v", len(before.Ours), err)
	}
	after, err := s.Fork()
	return err == nil && (after.Tip != before.Tip || after.Pushed != before.Pushed)
}

// Rejoin implements lab.Keeper.
func (s *Study) Rejoin() error {
	if f, err := s.Fork(); err != nil || !s.Anchors() || !s.hasProvisional(f) {
		return err
	}
	_, err := s.sync(false)
	refusals := rules.Violations(err)
	if len(refusals) == 0 { // a failure of the network is reported by the next push
		return nil
	}
	refusals[0].Message = "the attempt cannot be reserved, and is not spent: " + refusals[0].Message
	return refusals[0]
}

// hasProvisional reports whether IDs have been printed that the remote lacks.
func (s *Study) hasProvisional(f Fork) bool {
	last := s.marked(provisional)
	return slices.ContainsFunc(f.Ours, func(c *git.Commit) bool { return c.ID == last })
}

// Sync takes in the remote's commits and pushes this clone's on top of them,
// giving new IDs to the events that need them.
func (s *Study) Sync() (*Replay, error) {
	if !s.Anchors() {
		return &Replay{}, s.atDesk()
	}
	replay, err := s.sync(true)
	return replay, s.notPushed(err, "sync")
}

// notPushed turns a failure of the network into a refusal.
func (s *Study) notPushed(err error, verb string) error {
	if err == nil || len(rules.Violations(err)) > 0 {
		return err
	}
	return rules.Refuse(rules.Anchor, "%s was not pushed: %v", s.Branch(), err).Try("the commits are safe here; run git claimset %s again later", verb)
}

func (s *Study) sync(renumber bool) (*Replay, error) {
	all := &Replay{}
	return all, s.exchange(func() error {
		err := s.fetch()
		gone := errors.Is(err, git.ErrMissing) // whatever the tracking ref says, all is to be pushed
		if err != nil && !gone {
			return err
		}
		replay, err := s.integrate(renumber)
		if all.add(replay); err != nil {
			return err
		}
		if f, err := s.Fork(); err != nil || len(f.Ours) == 0 && !gone {
			return err
		}
		replay, err = s.push(renumber)
		all.add(replay)
		return err
	})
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

// CommitPapers commits what waits, and whatever has changed outside the lab.
func (s *Study) CommitPapers() error {
	return s.lab.Settled(func(texts lab.Texts) error {
		return s.Commit([]*lab.Change{{Subject: "claimset lab: update"}}, texts)
	})
}

// catchUp takes in commits that the user has fetched, if the study here has none
// of its own. What stands in the way is reported by the next write, or by verify.
func (s *Study) catchUp() {
	f, err := s.Fork()
	if _, interrupted := os.Stat(s.lab.StatePath(advanceFile)); interrupted == nil || err == nil && len(f.Theirs) > 0 && len(f.Ours) == 0 {
		err = s.lab.Settled(func(texts lab.Texts) error {
			if f, err = s.Fork(); err != nil || len(f.Theirs) == 0 || len(f.Ours) > 0 {
				return err
			}
			return s.fastForward(f)
		})
	}
	if err != nil {
		s.lab.Say(lab.Warning, "%s is not up to date with its remote: %v", s.Branch(), err)
	}
}
