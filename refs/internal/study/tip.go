package study

import (
	"errors"
	"fmt"
	"time"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/audit"
	"claimset/refs/internal/layout"
)

// checkExternalCommits refuses to build on a tip that CheckTip rejects. Other
// conforming tools may commit to the branch, but so may a person with plain git.
func (s *Study) checkExternalCommits(tip git.OID) error {
	_, fault, err := s.CheckTip()
	if err != nil {
		return err
	} else if fault != nil {
		return fault.Try("git claimset doctor --fix puts the branch back, and keeps those commits")
	}
	if f, err := s.Fork(); err != nil || len(f.Ours) == 0 {
		return err
	}
	return s.SetMark(provisional, tip) // the other tool has printed its IDs
}

// CheckTip checks the unpushed commits that this tool did not make. If they break
// a rule or lose events, it returns the violation and the last good commit.
func (s *Study) CheckTip() (good git.OID, fault *rules.Violation, err error) {
	f, err := s.Fork()
	if err != nil || s.MadeHere(f.Tip) {
		return "", nil, err
	}
	good = f.Base
	if own, err := s.markedCommit(Trusted); err != nil {
		return "", nil, err
	} else if own != "" {
		// A clone that is only behind its remote catches up by itself.
		if _, pushed, err := s.Code.Since(own, f.Pushed); err != nil {
			return "", nil, err
		} else if !pushed {
			if good, fault, err = s.checkNoEventsLost(own, f); fault != nil || err != nil {
				return good, fault, err
			}
		}
	}
	if good == f.Tip || good == "" {
		return "", nil, nil
	}
	// Building on a commit that the server refuses would block every later push.
	report, err := audit.Study(s.Code.Repo, s.Name, good, f.Tip, audit.AuditOptions{Push: true, Mirror: true})
	if err != nil || report.OK {
		return "", nil, err
	}
	return good, report.Errors[0], nil
}

// checkNoEventsLost returns a violation if the branch lacks events of own, an
// unpushed commit that this tool made. Otherwise it returns the last commit that
// needs no audit.
func (s *Study) checkNoEventsLost(own git.OID, f Fork) (git.OID, *rules.Violation, error) {
	if _, isAncestor, err := s.Code.Since(own, f.Tip); isAncestor || err != nil {
		return own, nil, err
	}
	had, errHad := s.textsAt(own)
	has, errHas := s.textsAt(f.Tip)
	for file, text := range had {
		_, isLog := record.LogName(file)
		if _, kept := event.Extends(has[file], text); isLog && !kept {
			return own, rules.Refuse(rules.L1, "%s was moved off the commit %s, and has lost events of %s that were never pushed", s.Branch(), own.Short(), file), errors.Join(errHad, errHas)
		}
	}
	return f.Base, nil, errors.Join(errHad, errHas)
}

// ResetTo moves the branch back to a good commit, and returns a backup ref for the
// old tip. It does not change the files.
func (s *Study) ResetTo(good git.OID) (backup string, err error) {
	err = s.Lab.Exclusive(func() error {
		tip, err := s.Tip()
		if err != nil {
			return err
		}
		if backup, err = s.backUp(tip); err != nil {
			return err
		}
		return errors.Join(s.Code.MoveRef(layout.Ref(s.Name), tip, good), s.Worktree.ResetIndex(good))
	})
	return backup, err
}

// ForgetDeletedBranch backs up the last tip of a deleted branch, and clears its
// mark so that the study can be attached again.
func (s *Study) ForgetDeletedBranch() error {
	own, err := s.markedCommit(Trusted)
	if own == "" || err != nil {
		return err
	}
	_, err = s.backUp(own)
	return errors.Join(err, s.SetMark(Trusted, ""))
}

// backUp creates a backup ref for a commit.
func (s *Study) backUp(commit git.OID) (ref string, err error) {
	ref = fmt.Sprintf("refs/claimset/backup/%s/%s-%s", s.Name, time.Now().UTC().Format("20060102-150405"), commit.Short())
	return ref, s.Code.SetRef(ref, commit)
}
