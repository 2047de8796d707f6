package refs

import (
	"errors"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
)

// Refresh implements lab.Keeper. It also pushes what waits, since a plan that is
// not anchored is one of the refusals that it can cure.
func (s *Study) Refresh() bool {
	before, err := s.Fork()
	if err != nil || !s.Anchors() {
		return false
	}
	if _, err = s.sync(false); err != nil && len(before.Ours) > 0 {
		s.lab.Say(lab.Warning, "%s cannot be pushed: %v", prose.Count(len(before.Ours), "commit"), err)
	}
	after, err := s.Fork()
	return err == nil && (after.Tip != before.Tip || after.Pushed != before.Pushed)
}

// Rejoin implements lab.Keeper.
func (s *Study) Rejoin() error {
	if !s.Anchors() {
		return nil
	}
	refusals := rules.Violations(s.forUnpushed(func() error { return s.fetchAndPush(&Replay{}, false) }))
	if len(refusals) == 0 { // a failure of the network is reported by the next push
		return nil
	}
	refusals[0].Message = "the attempt cannot be reserved, and is not spent: " + refusals[0].Message
	return refusals[0]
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

func (s *Study) sync(renumber bool) (*Replay, error) {
	all := &Replay{}
	return all, s.exchange(func() error { return s.fetchAndPush(all, renumber) })
}

// fetchAndPush adds to all what it replays. The caller holds the push lock.
func (s *Study) fetchAndPush(all *Replay, renumber bool) error {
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
}

// catchUp takes in commits that the user has fetched, if the study here has none
// of its own. What stands in the way is reported by the next write, or by verify.
func (s *Study) catchUp() {
	f, err := s.Fork()
	if exists(s.lab.StatePath(advanceFile)) || err == nil && len(f.Theirs) > 0 && len(f.Ours) == 0 {
		err = s.lab.Settled(func(lab.Texts) error {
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

// fetch brings the tracking ref up to date. It gives git.ErrMissing if the
// remote lacks the branch.
func (s *Study) fetch() error {
	return s.code.Fetch(s.Remote(), "+"+Ref(s.Name)+":"+TrackingRef(s.Remote(), s.Name))
}
