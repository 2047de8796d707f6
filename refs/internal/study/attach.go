package study

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/layout"
)

// Locate looks for the study's worktree, which may have been moved, and reports
// whether it exists.
func (s *Study) Locate() bool {
	w := s.Code.WorktreeAt(s.Dir)
	if w == nil || w.Branch() != layout.Ref(s.Name) {
		if w = s.Code.WorktreeOf(layout.Ref(s.Name)); w != nil && w.GitDir != w.CommonDir {
			w = s.Code.WorktreeAt(w.Top)
		}
	}
	if s.Worktree = w; w != nil {
		s.moveTo(w.Top)
	}
	return w != nil
}

// Attach checks the study out if necessary, fetching it if this clone lacks it.
// The outcome is "" if there is no such branch.
func (s *Study) Attach() (Outcome, error) {
	if s.Locate() && lab.Exists(s.Lab.Dir) {
		return AttachedAlready, s.restoreCleaned()
	}
	if err := s.CheckFolder(); err != nil {
		return "", err
	}
	tip, remote, err := s.findBranch()
	if tip == "" || err != nil {
		return "", err
	}
	if !s.HasRecord(tip) {
		return "", NoRecordError(s.Name)
	}
	release, err := s.Lab.Hold("attach")
	if err != nil {
		return "", err
	}
	defer release()
	if s.Locate() && lab.Exists(s.Lab.Dir) { // another command was first
		return AttachedAlready, nil
	}
	if made, err := s.Tip(); err != nil {
		return "", err
	} else if made == "" {
		if err := errors.Join(s.ForgetDeletedBranch(), s.Code.MoveRef(layout.Ref(s.Name), "", tip), s.Track(remote), s.SetMark(Received, tip)); err != nil {
			return "", err
		}
	}
	outcome := Attached
	if s.Worktree != nil {
		outcome = AttachedAlready // only the log is gone
	}
	return outcome, errors.Join(s.CheckOut(tip), os.MkdirAll(s.Lab.Dir, 0o777))
}

// HasRecord reports whether the branch holds a study. The name is not enough: the
// branch may be code, or be left from an interrupted setup. A study that this
// clone has used still counts after a commit has deleted its log.
func (s *Study) HasRecord(tip git.OID) bool {
	if waiting, err := s.Lab.Uncommitted(); err != nil || len(waiting) > 0 || s.Marked(Trusted) != "" || s.Marked(Received) != "" {
		return true
	}
	log, err := s.Code.EntryAt(tip, layout.LabDir+"/"+record.MainLogPath)
	return log.ID != "" || err != nil // reading it again reports the error
}

// NoRecordError is the error for a branch that is named like a study and is not one.
func NoRecordError(study string) *rules.Violation {
	return rules.Refuse(rules.Layout, "the branch %s%s holds no lab record", layout.BranchPrefix, study).
		Try(`if it is code, rename it; if its setup was cut short: git claimset setup --study %s --title "What it is about"`, study)
}

// findBranch is FindFetched, asking the remote if the study is not known here.
func (s *Study) findBranch() (tip git.OID, remote string, err error) {
	tip, remote, err = s.FindFetched()
	if tip != "" || err != nil || lab.Exists(s.Lab.Dir) {
		return tip, remote, err
	}
	checkout.TryFetchStudies(s.Code, "", s.Lab.Tell)
	return s.FindFetched()
}

// FindFetched returns the study's tip, with the remote that has it if this clone
// has no branch for it yet.
func (s *Study) FindFetched() (tip git.OID, remote string, err error) {
	if tip, err = s.Tip(); tip != "" || err != nil {
		return tip, "", err
	}
	for _, remote := range checkout.RemotesDefaultFirst(s.Code) {
		if tip, err = s.Code.Resolve(layout.TrackingRef(remote, s.Name)); tip != "" || err != nil {
			return tip, remote, err
		}
	}
	return "", "", nil
}

// Track sets the branch's upstream.
func (s *Study) Track(remote string) error {
	section := "branch." + s.Branch()
	return errors.Join(s.Code.SetConfig(section+".remote", remote), s.Code.SetConfig(section+".merge", layout.Ref(s.Name)))
}

// CheckOut writes the files that the folder lacks, and makes it a worktree of the
// branch. Existing files are never replaced, because the lab may have been moved
// here.
func (s *Study) CheckOut(tip git.OID) error {
	if err := s.checkNoOtherRecord(tip); err != nil {
		return err
	}
	files, err := s.Code.Diff("", tip)
	if err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(d git.Difference) bool { return layout.Exists(s.Path(d.Path)) })
	// The main log goes last, since it is the sign of a complete checkout.
	if i := slices.IndexFunc(files, func(d git.Difference) bool { return d.Path == layout.LabDir+"/"+record.MainLogPath }); i >= 0 {
		files[i], files[len(files)-1] = files[len(files)-1], files[i]
	}
	if err := errors.Join(checkout.Exclude(s.Code, checkout.AlwaysExcluded...), s.restorePrivate(), s.WriteFiles(files)); err != nil {
		return err
	}
	if s.Worktree == nil {
		s.Worktree, err = s.Code.AddWorktree(s.Dir, s.Branch(), "a lab record: lab/private is in no commit")
	}
	if err != nil {
		return err
	}
	return s.Worktree.ResetIndex(tip)
}

// CheckFolder returns an error if something else occupies the study's folder.
func (s *Study) CheckFolder() error {
	if s.Locate() {
		return nil
	}
	const makeRoom = "move it away, or give the study another name"
	for _, dir := range []string{filepath.Dir(s.Dir), s.Dir} {
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			return rules.Refuse(rules.Layout, "%s is a file, and the study needs a folder there", dir).Try("move it away")
		}
	}
	switch {
	case s.Code.WorktreeAt(s.Dir) != nil:
		return rules.Refuse(rules.L20, "%s has something other than %s checked out", s.Dir, s.Branch()).
			Try("if it is the study's checkout: git -C %s switch %s; if not, %s", s.Dir, s.Branch(), makeRoom)
	case git.IsOwnRepository(s.Dir):
		return rules.Refuse(rules.Layout, "%s is a repository of its own", s.Dir).Try(makeRoom)
	}
	return nil
}

// checkNoOtherRecord refuses a folder that holds some other copy of the record.
func (s *Study) checkNoOtherRecord(tip git.OID) error {
	if _, err := os.Stat(filepath.Join(s.Dir, ".git")); err == nil || !lab.Exists(s.Lab.Dir) {
		return nil
	}
	found, err := lab.ReadText(s.Lab.FS(), record.MainLogPath)
	if err != nil {
		return err
	}
	kept, err := s.textsAt(tip)
	if err == nil && found != kept[record.MainLogPath] {
		return rules.Refuse(rules.L20, "%s holds a record that is not the checkout of %s", s.Dir, s.Branch()).
			Try("switch to a code branch that does not hold it, or move it away; then run git claimset setup")
	}
	return err
}

// An Outcome says what setup did.
type Outcome string

// The outcomes, in the words that setup prints.
const (
	Created         Outcome = "created"
	Attached        Outcome = "attached"
	AttachedAlready Outcome = "attached already"
	Adopted         Outcome = "adopted"
)
