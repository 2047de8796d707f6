package refs

import (
	"errors"
	"fmt"
	"time"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
)

// Another conforming tool may commit to the branch, and so may a person with
// plain git. This file tells the one from the other before anything is built on it.

// checkForeign refuses a tip that has gone astray.
func (s *Study) checkForeign(tip git.OID) error {
	_, fault, err := s.Astray()
	if err != nil {
		return err
	} else if fault != nil {
		return fault.Try("git claimset doctor --fix puts the branch back, and keeps those commits")
	}
	if f, err := s.Fork(); err != nil || len(f.Ours) == 0 {
		return err
	}
	return s.mark(provisional, tip) // whoever made it has shown its IDs
}

// Astray reports whether the branch was moved, by other means than this tool and
// since it was last pushed, in a way that harms the record. Sound is then the
// commit to go back to.
func (s *Study) Astray() (sound git.OID, fault *rules.Violation, err error) {
	f, err := s.Fork()
	if err != nil || s.isOwn(f.Tip) {
		return "", nil, err
	}
	sound = f.Base
	if own, _ := s.code.Resolve(string(s.marked(trusted))); own != "" {
		// A clone that is only behind its remote catches up by itself.
		if _, pushed, err := s.code.Since(own, f.Pushed); err != nil {
			return "", nil, err
		} else if !pushed {
			if sound, fault, err = s.lost(own, f); fault != nil || err != nil {
				return sound, fault, err
			}
		}
	}
	if sound == f.Tip || sound == "" {
		return "", nil, nil
	}
	// What a server would refuse must not be built on, or nothing could be pushed again.
	report, err := AuditStudy(s.code.Repo, s.Name, sound, f.Tip, AuditOptions{Push: true, Mirror: true})
	if err != nil || report.OK {
		return "", nil, err
	}
	return sound, report.Errors[0], nil
}

// lost reports whether the branch lacks events of a commit that only this clone
// has. If not, it returns the last commit of the branch that needs no checking.
func (s *Study) lost(own git.OID, f Fork) (git.OID, *rules.Violation, error) {
	if _, onLine, err := s.code.Since(own, f.Tip); onLine || err != nil {
		return own, nil, err
	}
	had, errHad := s.textsAt(own)
	has, errHas := s.textsAt(f.Tip)
	for file, text := range had {
		_, isLog := record.LogName(file)
		if _, kept := event.Extends(has[file], text); isLog && !kept {
			return own, rules.Refuse("L1", "%s was moved off the commit %s, and has lost events of %s that were never pushed", s.Branch(), own.Short(), file), errors.Join(errHad, errHas)
		}
	}
	return f.Base, nil, errors.Join(errHad, errHas)
}

// Return moves the branch back to a sound commit, and returns the ref that keeps
// where it was. Restore then brings the files back too.
func (s *Study) Return(sound git.OID) (backup string, err error) {
	err = s.lab.Exclusive(func() error {
		tip, err := s.Tip()
		if err != nil {
			return err
		}
		if backup, err = s.backUp(tip); err != nil {
			return err
		}
		return errors.Join(s.code.MoveRef(Ref(s.Name), tip, sound), s.worktree.ResetIndex(sound))
	})
	return backup, err
}

// startAfresh lets a study whose branch was deleted begin again from the remote's.
func (s *Study) startAfresh() error {
	own, _ := s.code.Resolve(string(s.marked(trusted)))
	if own == "" {
		return nil
	}
	_, err := s.backUp(own)
	return errors.Join(err, s.mark(trusted, ""))
}

// backUp keeps a commit that the branch is about to leave.
func (s *Study) backUp(commit git.OID) (ref string, err error) {
	ref = fmt.Sprintf("refs/claimset/backup/%s/%s-%s", s.Name, time.Now().UTC().Format("20060102-150405"), commit.Short())
	return ref, s.code.SetRef(ref, commit)
}
