package refs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs/git"
)

// storeAdopted stores the tree of the study's first commit. It is read from the
// disk, since the code branch may have ignored or converted hashed files.
func (s *Study) storeAdopted(a *adoption) (git.OID, error) {
	keptOut, err := lab.ReadText(s.lab.FS(), record.KeptOutPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	stay, err := s.ignoredBeside(a)
	if err != nil {
		return "", err
	}
	listed, _ := record.ParseLines[record.KeptOut](keptOut) // the lab has been verified
	for _, k := range listed {
		stay = append(stay, path.Join(LabDir, k.Path))
	}
	patterns := make([]string, len(stay))
	for i, file := range stay {
		patterns[i] = pattern(file)
	}
	stay = append(stay, "code", path.Join(LabDir, record.PrivateDir), path.Join(LabDir, lab.LocalDir), path.Join(LabDir, lab.LockPath))
	edits := git.Edits{}
	err = eachFile(s.Dir, func(file string) error {
		if _, isOutput := runFolder(file); !isOutput && lab.IsLitter(path.Base(file)) ||
			slices.ContainsFunc(stay, func(dir string) bool { return record.Under(file, dir) }) {
			return nil
		}
		return s.adoptFile(a, file, edits)
	})
	if err = errors.Join(err, s.code.exclude(patterns...)); err != nil {
		return "", err
	}
	return s.code.EditTree("", edits)
}

// ignoredBeside lists what the code ignores in the study's folder, outside the
// lab and the code. Its rules will not reach into the study's checkout.
func (s *Study) ignoredBeside(a *adoption) ([]string, error) {
	if a.Brought != nil { // all of claimset/ may be ignored, and what is here was moved on purpose
		return nil, nil
	}
	ignored, err := s.code.Ignored(s.folder())
	var beside []string
	for _, file := range ignored {
		if file, ok := strings.CutPrefix(path.Clean(file), s.folder()+"/"); ok && !record.Under(file, LabDir) && !record.Under(file, "code") {
			beside = append(beside, file)
		}
	}
	return beside, err
}

// adoptFile adds a file to edits, unless it is unfit for a branch that is never rewritten.
func (s *Study) adoptFile(a *adoption, file string, edits git.Edits) error {
	onDisk := s.path(file)
	_, isOutput := runFolder(file)
	if target, err := os.Readlink(onDisk); err == nil && isOutput {
		id, err := s.code.WriteText(target)
		edits[file] = git.Entry{Mode: git.Symlink, ID: id}
		return err
	}
	inner, ofLab := inLab(file)
	reason, err := s.unfit(onDisk)
	switch {
	case err != nil:
		return err
	case reason == "" || ofLab && (record.AppendOnly(inner) || record.Under(inner, record.SourcesDir)):
		edits[file], _, err = s.storeFile(file)
		return errors.Join(err, s.neutralise(file))
	case isOutput:
		k := record.KeptOut{Path: inner, Reason: reason}
		if k.Hash, k.Size, err = lab.HashFile(s.lab.FS(), inner); err != nil {
			return err
		}
		a.KeptOut = append(a.KeptOut, k)
	}
	s.lab.Say(lab.Warning, "%s stays out of git: %s", file, reason)
	return nil
}

// leaveCode moves the study's code, and stages the code branch's side of an adoption.
func (s *Study) leaveCode(a *adoption) error {
	// Stage would take the lock over, but the user's may be held by an open editor.
	if lock := filepath.Join(s.code.GitDir, "index.lock"); exists(lock) {
		return fmt.Errorf("another git command is at work, or has left %s behind", lock)
	}
	if err := renameAll(s.code.Top, a.Move.Moved); err != nil {
		return err
	}
	files, err := s.code.Diff("", a.Code)
	if err != nil {
		return err
	}
	edits := git.Edits{}
	for _, d := range files {
		now := d.Path
		if a.Brought != nil {
			now = record.Relocate(now, a.Brought)
		}
		if now = record.Relocate(now, &a.Move); record.Under(now, s.folder()) {
			edits[d.Path] = git.Entry{}
		} else if now != d.Path {
			edits[d.Path], edits[now] = git.Entry{}, d.New
		}
	}
	if err := s.code.Stage(edits); err != nil {
		return err
	}
	// The user may have staged the folder after moving it.
	if err := s.code.Untrack(s.folder()); err != nil {
		return err
	}
	changed, err := s.code.ignoreStudies()
	if err != nil {
		return err
	}
	return s.code.Add(append(changed, ".gitignore")...)
}

// inherit copies what belongs to this clone alone to the study's State: the
// private files, and who writes by default.
func (s *Study) inherit(old *lab.Lab) error {
	for from, to := range map[string]string{old.State: s.lab.State, old.Path(record.PrivateDir): s.privateCopy(record.PrivateDir)} {
		if !exists(from) {
			continue
		}
		if err := eachFile(from, func(file string) error {
			data, err := os.ReadFile(filepath.Join(from, file))
			if err != nil {
				return err
			}
			return lab.ReplaceDurably(filepath.Join(to, file), string(data))
		}); err != nil {
			return err
		}
	}
	return nil
}
