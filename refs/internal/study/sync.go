package study

import (
	"errors"
	"io/fs"
	"maps"
	"slices"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
)

// A syncMode says how much a replay may do to the local commits.
type syncMode int

const (
	// automatic changes nothing that a command has printed.
	automatic syncMode = iota
	// renumbering may change the IDs of events that were never pushed.
	renumbering
	// restoring also puts back commits that the remote has lost.
	restoring
)

// Refresh implements lab.Keeper. It also pushes unpushed commits, because that
// cures the refusal of a plan that is not anchored.
func (s *Study) Refresh() bool {
	before, err := s.Fork()
	if err != nil || !s.Anchors() {
		return false
	}
	if _, err = s.sync(automatic); err != nil && len(before.Ours) > 0 {
		s.Lab.Say(lab.Warning, "%s cannot be pushed: %v", prose.Count(len(before.Ours), "commit"), err)
	}
	after, err := s.Fork()
	return err == nil && (after.Tip != before.Tip || after.Pushed != before.Pushed)
}

// Rejoin implements lab.Keeper.
func (s *Study) Rejoin() error {
	if !s.Anchors() {
		return nil
	}
	refusals := rules.Violations(s.ifUnpushed(func() error { return s.fetchAndPush(&Replay{}, automatic) }))
	if len(refusals) == 0 { // a failure of the network is reported by the next push
		return nil
	}
	refusals[0].Message = "the attempt cannot be reserved, and is not spent: " + refusals[0].Message
	return refusals[0]
}

// Sync fetches the remote's commits and pushes the local ones on top of them.
// Local events get new IDs where they conflict.
func (s *Study) Sync() (*Replay, error) {
	if !s.Anchors() {
		return &Replay{}, s.errDeskMode()
	}
	replay, err := s.sync(renumbering)
	s.explainRenumbering(replay, false)
	return replay, s.errNotPushed(err, "sync")
}

func (s *Study) sync(mode syncMode) (*Replay, error) {
	all := &Replay{}
	return all, s.WithPushLock(func() error { return s.fetchAndPush(all, mode) })
}

// fetchAndPush fetches, replays and pushes, and adds the result to all. The caller
// holds the push lock.
func (s *Study) fetchAndPush(all *Replay, mode syncMode) error {
	err := s.Fetch()
	gone := errors.Is(err, git.ErrMissing) // the remote lacks the branch, so everything must be pushed
	if err != nil && !gone {
		return err
	}
	replay, err := s.integrate(mode)
	if all.add(replay); err != nil {
		return err
	}
	if f, err := s.Fork(); err != nil || len(f.Ours) == 0 && !gone {
		return err
	}
	replay, err = s.push(mode)
	all.add(replay)
	return err
}

// CatchUp fast-forwards the branch to commits that were already fetched, if it has
// no unpushed commits. It never commits, and fetches only the files that a partial clone
// lacks. A failure is only a warning: the next write mends it or reports the cause.
func (s *Study) CatchUp() {
	f, err := s.Fork()
	if layout.Exists(s.Lab.StatePath(updateFile)) || err == nil && f.onlyBehind() {
		err = s.Lab.Exclusive(s.catchUp)
	}
	if err != nil {
		s.Lab.Say(lab.Warning, "%s is not up to date with its remote: %v", s.Branch(), err)
	}
}

// catchUp does the work of CatchUp. The caller holds the lab's lock.
func (s *Study) catchUp() error {
	if err := s.Resume(); err != nil {
		return err
	}
	f, err := s.Fork()
	if err != nil || !f.onlyBehind() {
		return err
	}
	if waiting, err := s.Lab.Uncommitted(); err != nil || len(waiting) > 0 {
		return err // the next write commits them, and its push replays them
	}
	texts, err := lab.ReadTexts(s.Lab.FS())
	if err != nil {
		return err
	}
	if edited, err := s.differing(f.Tip, texts); err != nil {
		return err
	} else if len(edited) > 0 {
		return rules.Refuse(rules.L1, "%s differs from its committed copy", slices.Min(slices.Collect(maps.Keys(edited)))).Try("git claimset doctor")
	}
	return s.fastForward(f)
}

// FetchBetweenPushes is Fetch for a caller that does not hold the push lock. A
// fetch that overlaps a push could move the remote-tracking ref backwards.
func (s *Study) FetchBetweenPushes() error {
	release, err := s.Lab.Hold(pushLock)
	if err == nil {
		defer release()
	} else if !errors.Is(err, lab.ErrReadOnly) && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return s.Fetch()
}

// Fetch updates the remote-tracking ref. It returns git.ErrMissing if the remote
// lacks the branch.
func (s *Study) Fetch() error {
	return s.Code.Fetch(s.Remote(), "+"+layout.Ref(s.Name)+":"+layout.TrackingRef(s.Remote(), s.Name))
}

// Pull fetches and fast-forwards the branch, and reports whether it moved. It
// never commits or pushes.
func (s *Study) Pull() bool {
	before, err := s.Tip()
	if err != nil || !s.Anchors() || s.FetchBetweenPushes() != nil { // offline, the local copy is read
		return false
	}
	s.CatchUp()
	after, err := s.Tip()
	return err == nil && after != before
}
