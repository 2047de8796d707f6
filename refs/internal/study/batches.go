package study

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/refs/git"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
)

const declinedHint = "git claimset doctor --fix leaves out the files or code that the remote declines, and pushes the rest"

// declinedFile, in the state folder, holds the remote's last refusal.
const declinedFile = "declined.json"

type refusal struct {
	Nonce string `json:"nonce"` // of the last commit of the push
	Words string `json:"words"`
}

// Declined returns why the remote declined the first n unpushed commits. If it has
// declined none of them, n is 0.
func (s *Study) Declined(f Fork) (reason string, n int, err error) {
	last, err := lab.ReadState[refusal](s.Lab, declinedFile)
	return last.Words, 1 + slices.IndexFunc(f.Ours, func(c *git.Commit) bool { return history.Nonce(c) == last.Nonce }), err
}

// pushInBatches pushes the unpushed commits, normally all at once. It splits them
// if they are too large for one push, and if the remote declines them, so that
// everything before the commit at fault still arrives.
func (s *Study) pushInBatches(mode syncMode) error {
	limit := math.MaxInt
	for {
		f, err := s.Fork()
		if err != nil {
			return err
		}
		n, err := s.batchSize(f, mode, limit)
		if err != nil {
			return err
		}
		last := f.Tip
		if n > 0 {
			last = f.Ours[n-1].ID
		}
		failure := s.Send(last)
		switch {
		case failure == nil && last == f.Tip:
			return s.recordPush(last)
		case failure == nil:
			err = s.setPushed(last)
		case !git.FailedFor(failure, git.Declined) || n == 0:
			return failure
		case n == 1 || n > limit: // it cannot be split any further
			last := refusal{history.Nonce(f.Ours[n-1]), failure.Error()}
			return cmp.Or(s.refetchAndCheck(mode), s.Lab.WriteState(declinedFile, last), failure)
		default:
			limit, err = n/2, s.refetchAndCheck(mode)
		}
		if err != nil {
			return err
		}
	}
}

// proxyLimit is the smallest limit on a request that proxies commonly have.
const proxyLimit = 1 << 20

// Send pushes one commit to the study's branch. Hosts and proxies often just hang
// up on a large push, so if that happens twice while a fetch works, the error says
// that the push was declined.
func (s *Study) Send(commit git.OID) error {
	push := func() error { return s.Code.Push(s.Remote(), commit, layout.Ref(s.Name)) }
	failure := push()
	if !git.FailedFor(failure, git.Offline) {
		return failure
	}
	if size, err := s.Code.DiskUsage(commit, s.Remote()); err != nil || size < proxyLimit {
		return errors.Join(failure, err)
	}
	if err := s.Fetch(); err != nil && !errors.Is(err, git.ErrMissing) {
		return failure
	}
	failure = push()
	if remote, ok := errors.AsType[*git.RemoteError](failure); ok && remote.Cause == git.Offline {
		remote.Cause = git.Declined
	}
	return failure
}

// batchSize returns how many of the unpushed commits the next push should send. It
// is at most limit, unless they cannot be split there.
func (s *Study) batchSize(f Fork, mode syncMode, limit int) (int, error) {
	if len(f.Ours) <= 1 {
		return len(f.Ours), nil
	}
	n := min(len(f.Ours), limit)
	if _, declined, err := s.Declined(f); err != nil {
		return 0, err
	} else if declined > 0 { // there is no need to search for it again
		n = min(n, declined)
	}
	for most := checkout.MaxPushSize(s.Code, s.Lab); n > 1; n /= 2 {
		if size, err := s.Code.DiskUsage(f.Ours[n-1].ID, s.Remote()); err != nil {
			return 0, err
		} else if size <= most {
			break
		}
	}
	if n == len(f.Ours) && mode != restoring {
		return n, nil
	}
	return s.keepOrderOfPlans(f, n)
}

// keepOrderOfPlans adjusts a batch of n commits so that the order of pushes tells
// the truth about plans (L5). A plan that was anchored before the remote lost it is
// pushed ahead of its runs again. A plan that never was, as in desk mode, is not.
func (s *Study) keepOrderOfPlans(f Fork, n int) (int, error) {
	h, err := history.Read(s.Code.Repo, f.Base, f.Tip)
	if err != nil {
		return 0, err
	}
	anchored := s.pushedBefore(f, h.Commits[len(h.Commits)-1].Texts)
	firstPlan, lastTest := -1, -1
	for i, c := range h.Commits {
		step, err := c.Step()
		if err != nil {
			return 0, err
		}
		if firstPlan < 0 && slices.ContainsFunc(step.Events, isPlan) {
			firstPlan = i
		}
		if firstPlan >= 0 && slices.ContainsFunc(step.Events, isConfirmatoryRun) {
			lastTest = i
		}
		if firstPlan >= 0 && lastTest < 0 && anchored[c.ID] {
			return min(n, i+1), nil
		}
	}
	switch {
	case n <= firstPlan || n > lastTest:
		return n, nil
	case firstPlan > 0:
		return firstPlan, nil
	}
	return lastTest + 1, nil
}

func isConfirmatoryRun(e *event.Event) bool {
	run := event.As[event.Run](e)
	return run != nil && run.Label == event.Confirmatory
}
