package refs

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
)

// locate looks for the study's checkout, which need not be where a new one would go.
func (s *Study) locate() bool {
	w := s.code.WorktreeAt(s.Dir)
	if w == nil || w.Branch() != Ref(s.Name) {
		if w = s.code.WorktreeOf(Ref(s.Name)); w != nil && w.GitDir != w.CommonDir {
			w = s.code.WorktreeAt(w.Top)
		}
	}
	if s.worktree = w; w != nil {
		s.moveTo(w.Top)
	}
	return w != nil
}

// attach makes sure that the study is checked out, from the remote if need be.
// The outcome is "" if there is no such branch.
func (s *Study) attach() (Outcome, error) {
	if s.locate() && lab.Exists(s.lab.Dir) {
		return AttachedAlready, s.restoreCleaned()
	}
	if err := s.checkFolder(); err != nil {
		return "", err
	}
	tip, remote, err := s.findBranch()
	if tip == "" || err != nil {
		return "", err
	}
	if !s.begun(tip) {
		return "", errNoRecord(s.Name)
	}
	release, err := s.lab.Hold("attach")
	if err != nil {
		return "", err
	}
	defer release()
	if s.locate() && lab.Exists(s.lab.Dir) { // another command was first
		return AttachedAlready, nil
	}
	if made, _ := s.Tip(); made == "" {
		if err := errors.Join(s.startAfresh(), s.code.MoveRef(Ref(s.Name), "", tip), s.track(remote), s.mark(received, tip)); err != nil {
			return "", err
		}
	}
	outcome := Attached
	if s.worktree != nil {
		outcome = AttachedAlready // only the log is gone
	}
	return outcome, errors.Join(s.checkOut(tip), os.MkdirAll(s.lab.Dir, 0o777))
}

// begun reports whether a branch is a study's. Its name does not tell: it may be
// code, or all that is left of a setup that was cut short. A study that this
// clone has worked on stays one, even if a commit has taken its log away.
func (s *Study) begun(tip git.OID) bool {
	if waiting, _ := s.lab.Uncommitted(); len(waiting) > 0 || s.marked(trusted) != "" || s.marked(received) != "" {
		return true
	}
	log, err := s.code.EntryAt(tip, LabDir+"/"+record.MainLogPath)
	return log.ID != "" || err != nil // reading it again reports the error
}

func errNoRecord(study string) *rules.Violation {
	return rules.Refuse(rules.Layout, "the branch %s%s holds no lab record", BranchPrefix, study).
		Try(`if it is code, rename it; if its setup was cut short: git claimset setup --study %s --title "What it is about"`, study)
}

// findBranch is findFetched, asking the remote if the study is not known here.
func (s *Study) findBranch() (tip git.OID, remote string, err error) {
	tip, remote, err = s.findFetched()
	if tip == "" && err == nil && !lab.Exists(s.lab.Dir) && s.code.fetchStudies("") == nil {
		return s.findFetched()
	}
	return tip, remote, err
}

// findFetched returns the study's tip, with the remote that has it if this clone
// has no branch for it yet.
func (s *Study) findFetched() (tip git.OID, remote string, err error) {
	if tip, err = s.Tip(); tip != "" || err != nil {
		return tip, "", err
	}
	for _, remote := range s.code.remotes() {
		if tip, err = s.code.Resolve(TrackingRef(remote, s.Name)); tip != "" || err != nil {
			return tip, remote, err
		}
	}
	return "", "", nil
}

func (s *Study) track(remote string) error {
	section := "branch." + s.Branch()
	return errors.Join(s.code.SetConfig(section+".remote", remote), s.code.SetConfig(section+".merge", Ref(s.Name)))
}

// checkOut writes the files that the folder lacks, and links it to the branch.
// What the folder holds is never replaced: it may have been moved here.
func (s *Study) checkOut(tip git.OID) error {
	if err := s.checkVacant(tip); err != nil {
		return err
	}
	files, err := s.code.Diff("", tip)
	if err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(d git.Difference) bool { return exists(s.path(d.Path)) })
	// The main log goes last, since it is the sign of a complete checkout.
	if i := slices.IndexFunc(files, func(d git.Difference) bool { return d.Path == LabDir+"/"+record.MainLogPath }); i >= 0 {
		files[i], files[len(files)-1] = files[len(files)-1], files[i]
	}
	if err := errors.Join(s.code.exclude(alwaysExcluded...), s.restorePrivate(), s.writeFiles(files)); err != nil {
		return err
	}
	if s.worktree == nil {
		s.worktree, err = s.code.AddWorktree(s.Dir, s.Branch(), "a lab record: lab/private is in no commit")
	}
	if err != nil {
		return err
	}
	return s.worktree.ResetIndex(tip)
}

// checkFolder refuses to make the study's checkout in a place that is taken.
func (s *Study) checkFolder() error {
	if s.locate() {
		return nil
	}
	const makeRoom = "move it away, or give the study another name"
	for _, dir := range []string{filepath.Dir(s.Dir), s.Dir} {
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			return rules.Refuse(rules.Layout, "%s is a file, and the study needs a folder there", dir).Try("move it away")
		}
	}
	switch {
	case s.code.WorktreeAt(s.Dir) != nil:
		return rules.Refuse("L20", "%s has something other than %s checked out", s.Dir, s.Branch()).
			Try("if it is the study's checkout: git -C %s switch %s; if not, %s", s.Dir, s.Branch(), makeRoom)
	case git.IsOwnRepository(s.Dir):
		return rules.Refuse(rules.Layout, "%s is a repository of its own", s.Dir).Try(makeRoom)
	}
	return nil
}

// checkVacant refuses a folder that holds some other copy of the record.
func (s *Study) checkVacant(tip git.OID) error {
	if _, err := os.Stat(filepath.Join(s.Dir, ".git")); err == nil || !lab.Exists(s.lab.Dir) {
		return nil
	}
	found, err := lab.ReadText(s.lab.FS(), record.MainLogPath)
	if err != nil {
		return err
	}
	kept, err := s.textsAt(tip)
	if err == nil && found != kept[record.MainLogPath] {
		return rules.Refuse("L20", "%s holds a record that is not the checkout of %s", s.Dir, s.Branch()).
			Try("switch to a code branch that does not hold it, or move it away; then run git claimset setup")
	}
	return err
}
