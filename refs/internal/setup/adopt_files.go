package setup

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
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/study"
)

// storeAdopted stores the tree of the study's first commit. It is read from the
// disk, since the code branch may have ignored or converted hashed files.
func storeAdopted(s *study.Study, a *adoption) (git.OID, error) {
	keptOut, err := lab.ReadText(s.Lab.FS(), record.KeptOutPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	stay, err := ignoredBeside(s, a)
	if err != nil {
		return "", err
	}
	listed, _ := record.ParseLines[record.KeptOut](keptOut) // the lab has been verified
	for _, k := range listed {
		stay = append(stay, path.Join(layout.LabDir, k.Path))
	}
	patterns := make([]string, len(stay))
	for i, file := range stay {
		patterns[i] = checkout.IgnorePattern(file)
	}
	stay = append(stay, "code", path.Join(layout.LabDir, record.PrivateDir), path.Join(layout.LabDir, lab.LocalDir), path.Join(layout.LabDir, lab.LockPath))
	edits := git.Edits{}
	err = eachFile(s.Dir, func(file string) error {
		if _, isOutput := layout.RunFolder(file); !isOutput && lab.IsLitter(path.Base(file)) ||
			slices.ContainsFunc(stay, func(dir string) bool { return record.Under(file, dir) }) {
			return nil
		}
		return adoptFile(s, a, file, edits)
	})
	if err = errors.Join(err, checkout.Exclude(s.Code, patterns...)); err != nil {
		return "", err
	}
	return s.Code.EditTree("", edits)
}

// ignoredBeside lists the files in the study's folder, outside lab/ and code/,
// that the code's .gitignore ignores. Those rules will not apply in the study's
// own checkout.
func ignoredBeside(s *study.Study, a *adoption) ([]string, error) {
	if a.Brought != nil { // all of claimset/ may be ignored, and what is here was moved on purpose
		return nil, nil
	}
	ignored, err := s.Code.Ignored(codePath(s))
	var beside []string
	for _, file := range ignored {
		if file, ok := strings.CutPrefix(path.Clean(file), codePath(s)+"/"); ok && !record.Under(file, layout.LabDir) && !record.Under(file, "code") {
			beside = append(beside, file)
		}
	}
	return beside, err
}

// adoptFile adds a file to edits, unless it must be kept out of git.
func adoptFile(s *study.Study, a *adoption, file string, edits git.Edits) error {
	onDisk := s.Path(file)
	_, isOutput := layout.RunFolder(file)
	if target, err := os.Readlink(onDisk); err == nil && isOutput {
		id, err := s.Code.WriteText(target)
		edits[file] = git.Entry{Mode: git.Symlink, ID: id}
		return err
	}
	inner, ofLab := layout.InLab(file)
	reason, err := s.ReasonToKeepOut(onDisk)
	switch {
	case err != nil:
		return err
	case reason == "" || ofLab && (record.AppendOnly(inner) || record.Under(inner, record.SourcesDir)):
		edits[file], _, err = s.StoreFile(file)
		return errors.Join(err, s.OverrideAttributes(file))
	case isOutput:
		k := record.KeptOut{Path: inner, Reason: reason}
		if k.Hash, k.Size, err = lab.HashFile(s.Lab.FS(), inner); err != nil {
			return err
		}
		a.KeptOut = append(a.KeptOut, k)
	}
	s.Lab.Say(lab.Warning, "%s stays out of git: %s", file, reason)
	return nil
}

// removeFromCode moves the study's code, and stages the code branch's side of an adoption.
func removeFromCode(s *study.Study, a *adoption) error {
	// Stage would break a stale lock, but this one may belong to a git commit that is waiting for an editor.
	if lock := filepath.Join(s.Code.GitDir, "index.lock"); layout.Exists(lock) {
		return fmt.Errorf("another git command is at work, or has left %s behind", lock)
	}
	if err := renameAll(s.Code.Top, a.Move.Moved); err != nil {
		return err
	}
	files, err := s.Code.Diff("", a.Code)
	if err != nil {
		return err
	}
	edits := git.Edits{}
	for _, d := range files {
		now := d.Path
		if a.Brought != nil {
			now = record.Relocate(now, a.Brought)
		}
		if now = record.Relocate(now, &a.Move); record.Under(now, codePath(s)) {
			edits[d.Path] = git.Entry{}
		} else if now != d.Path {
			edits[d.Path], edits[now] = git.Entry{}, d.New
		}
	}
	if err := s.Code.Stage(edits); err != nil {
		return err
	}
	// The user may have staged the folder after moving it.
	if err := s.Code.Untrack(codePath(s)); err != nil {
		return err
	}
	changed, err := checkout.IgnoreStudies(s.Code)
	if err != nil {
		return err
	}
	return s.Code.Add(append(changed, ".gitignore")...)
}

// copyLocalState copies the private files and the default writer to the study's
// state folder.
func copyLocalState(s *study.Study, old *lab.Lab) error {
	for from, to := range map[string]string{old.State: s.Lab.State, old.Path(record.PrivateDir): s.PrivateCopy(record.PrivateDir)} {
		if !layout.Exists(from) {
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

// eachFile visits everything below dir that is not a folder.
func eachFile(dir string, visit func(file string) error) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return visit(file)
	})
}
