package inspect

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs/git"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/study"
)

// A Damage is a file of the lab that is not as git holds it.
type Damage struct {
	File string // within the lab
	Kind DamageKind
	// Line is the first that differs, in a file that may only grow.
	Line int

	committed git.Entry
}

// A DamageKind says how a file differs from what git holds.
type DamageKind string

// The kinds of damage.
const (
	Changed DamageKind = "changed"
	Deleted DamageKind = "deleted"
	Added   DamageKind = "added"
)

// Damages compares the lab's folder with the study's tip, byte for byte, because
// git status can be configured to overlook files. Changes that are waiting to be
// committed do not count.
func Damages(s *study.Study) (found []Damage, err error) {
	err = s.Lab.Shared(func() error {
		found, err = findDamage(s)
		return err
	})
	return found, err
}

func findDamage(s *study.Study) ([]Damage, error) {
	texts, err := lab.ReadTexts(s.Lab.FS())
	if err != nil {
		return nil, err
	}
	edited, err := s.Edited(texts)
	if err != nil {
		return nil, err
	}
	kept, err := committedFiles(s)
	if err != nil {
		return nil, err
	}
	spared, err := uncommittedByDesign(s, texts)
	if err != nil {
		return nil, err
	}
	var found []Damage
	err = fs.WalkDir(s.Lab.FS(), ".", func(file string, entry fs.DirEntry, err error) error {
		want, isKept := kept[file]
		switch _, isEdited := edited[file]; {
		case err != nil || entry.IsDir():
			return err
		case isEdited:
			found = append(found, Damage{file, Changed, history.FirstDifference(edited[file], texts[file]), want})
		case record.AppendOnly(file) || spared[file] || neverCommitted(file):
		case !isKept:
			found = append(found, Damage{File: file, Kind: Added})
		case !matchesEntry(s, file, entry, want):
			found = append(found, Damage{File: file, Kind: Changed, committed: want})
		}
		delete(kept, file)
		return nil
	})
	for file, want := range kept {
		if !neverCommitted(file) {
			found = append(found, Damage{File: file, Kind: Deleted, committed: want})
		}
	}
	slices.SortFunc(found, func(a, b Damage) int { return strings.Compare(a.File, b.File) })
	return found, err
}

func committedFiles(s *study.Study) (map[string]git.Entry, error) {
	tip, err := s.Tip()
	if err != nil {
		return nil, err
	}
	files, err := s.Code.Diff("", tip)
	kept := map[string]git.Entry{}
	for _, d := range files {
		if file, ok := layout.InLab(d.Path); ok && d.New.Mode != git.Gitlink {
			kept[file] = d.New
		}
	}
	return kept, err
}

// uncommittedByDesign returns the files that are expected to be in the folder but
// not in git: outputs that are kept out, and changes that are waiting to be
// committed.
func uncommittedByDesign(s *study.Study, texts lab.Texts) (map[string]bool, error) {
	spared := map[string]bool{}
	keptOut, _ := record.ParseLines[record.KeptOut](texts[record.KeptOutPath]) // a bad line is reported as damage to that file
	for _, k := range keptOut {
		spared[k.Path] = true
	}
	waiting, err := s.Lab.Uncommitted()
	for _, c := range waiting {
		for _, w := range c.Writes {
			spared[w.Path] = true
		}
		for _, output := range c.Outputs {
			spared[output.Path] = true
		}
	}
	return spared, err
}

// neverCommitted reports whether a file of the lab is of a kind that is never committed.
func neverCommitted(file string) bool {
	name := path.Base(file)
	return file == lab.LockPath || lab.IsPrivate(file) || strings.HasPrefix(file, record.RunsDir+"/.pending-") ||
		lab.IsLitter(name) || strings.HasPrefix(name, lab.TempPrefix)
}

func matchesEntry(s *study.Study, file string, found fs.DirEntry, want git.Entry) bool {
	if found.Type() == fs.ModeSymlink {
		target, err := os.Readlink(s.Lab.Path(file))
		return err == nil && want.Mode == git.Symlink && s.Code.BlobID(filepath.ToSlash(target)) == want.ID
	}
	if !found.Type().IsRegular() {
		return false
	}
	text, err := lab.ReadText(s.Lab.FS(), file)
	return err == nil && s.Code.BlobID(text) == want.ID
}

// Restore makes the lab's folder match the study's tip. The files that it replaces
// or removes are saved in the folder that it returns.
func Restore(s *study.Study) (aside string, err error) {
	err = s.Lab.Exclusive(func() error {
		aside, err = restore(s)
		return err
	})
	return aside, err
}

func restore(s *study.Study) (aside string, err error) {
	damages, err := findDamage(s)
	if err != nil {
		return "", err
	}
	var files []git.Difference
	for _, d := range damages {
		if d.Kind != Deleted && aside == "" {
			if aside, err = s.Lab.Aside(layout.LabDir); err != nil {
				return "", err
			}
		}
		if d.Kind != Deleted {
			if err := copyAside(s, d.File, filepath.Join(aside, filepath.FromSlash(d.File))); err != nil {
				return aside, err
			}
		}
		files = append(files, git.Difference{Path: layout.LabDir + "/" + d.File, New: d.committed})
	}
	tip, err := s.Tip()
	if err != nil {
		return aside, err
	}
	return aside, errors.Join(s.WriteFiles(files), s.Worktree.ResetIndex(tip))
}

// copyAside saves a file that is about to be replaced. A log is copied rather than
// moved, so that the lab never appears to be missing.
func copyAside(s *study.Study, file, to string) error {
	if !record.AppendOnly(file) {
		return lab.Rename(s.Lab.Path(file), to)
	}
	text, err := lab.ReadText(s.Lab.FS(), file)
	if err != nil {
		return err
	}
	return lab.ReplaceDurably(to, text)
}
