package refs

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
)

// A Damage is a file of the lab that is not as git holds it.
type Damage struct {
	File string // within the lab
	Kind DamageKind
	// Line is the first that differs, in a file that may only grow.
	Line int

	kept git.Entry
}

// A DamageKind says how a file differs from what git holds.
type DamageKind string

// The kinds of damage.
const (
	Changed DamageKind = "changed"
	Deleted DamageKind = "deleted"
	Added   DamageKind = "added"
)

// Damages compares the lab's folder with the study's tip, byte for byte: git
// status can be told to overlook files. What waits for its commit is no damage.
func (s *Study) Damages() (found []Damage, err error) {
	err = s.lab.Exclusive(func() error {
		found, err = s.damages()
		return err
	})
	return found, err
}

func (s *Study) damages() ([]Damage, error) {
	texts, err := lab.ReadTexts(s.lab.FS())
	if err != nil {
		return nil, err
	}
	edited, err := s.edited(texts)
	if err != nil {
		return nil, err
	}
	kept, err := s.keptFiles()
	if err != nil {
		return nil, err
	}
	spared, err := s.spared(texts)
	if err != nil {
		return nil, err
	}
	var found []Damage
	err = fs.WalkDir(s.lab.FS(), ".", func(file string, entry fs.DirEntry, err error) error {
		want, isKept := kept[file]
		switch _, isEdited := edited[file]; {
		case err != nil || entry.IsDir():
			return err
		case isEdited:
			found = append(found, Damage{file, Changed, firstDifference(edited[file], texts[file]), want})
		case record.AppendOnly(file) || spared[file] || unrecorded(file):
		case !isKept:
			found = append(found, Damage{File: file, Kind: Added})
		case !s.holds(file, entry, want):
			found = append(found, Damage{File: file, Kind: Changed, kept: want})
		}
		delete(kept, file)
		return nil
	})
	for file, want := range kept {
		if !unrecorded(file) {
			found = append(found, Damage{File: file, Kind: Deleted, kept: want})
		}
	}
	slices.SortFunc(found, func(a, b Damage) int { return strings.Compare(a.File, b.File) })
	return found, err
}

func (s *Study) keptFiles() (map[string]git.Entry, error) {
	tip, err := s.Tip()
	if err != nil {
		return nil, err
	}
	files, err := s.code.Diff("", tip)
	kept := map[string]git.Entry{}
	for _, d := range files {
		if file, ok := inLab(d.Path); ok && d.New.Mode != git.Gitlink {
			kept[file] = d.New
		}
	}
	return kept, err
}

// spared returns the files that are rightly in the folder and not in git.
func (s *Study) spared(texts lab.Texts) (map[string]bool, error) {
	spared := map[string]bool{}
	keptOut, _ := record.ParseLines[record.KeptOut](texts[record.KeptOutPath]) // a bad line is damage to that file
	for _, k := range keptOut {
		spared[k.Path] = true
	}
	waiting, err := s.lab.Uncommitted()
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

// unrecorded reports whether a file of the lab is of a kind that is never committed.
func unrecorded(file string) bool {
	name := path.Base(file)
	return file == lab.LockPath || lab.IsPrivate(file) || strings.HasPrefix(file, record.RunsDir+"/.pending-") ||
		lab.IsLitter(name) || strings.HasPrefix(name, lab.TempPrefix)
}

func (s *Study) holds(file string, found fs.DirEntry, want git.Entry) bool {
	if found.Type() == fs.ModeSymlink {
		target, err := os.Readlink(s.lab.Path(file))
		return err == nil && want.Mode == git.Symlink && s.code.BlobID(filepath.ToSlash(target)) == want.ID
	}
	if !found.Type().IsRegular() {
		return false
	}
	text, err := lab.ReadText(s.lab.FS(), file)
	return err == nil && s.code.BlobID(text) == want.ID
}

// Restore makes the lab's folder hold what git holds. Whatever it replaces or
// removes it keeps, in the folder that it returns.
func (s *Study) Restore() (aside string, err error) {
	err = s.lab.Exclusive(func() error {
		aside, err = s.restore()
		return err
	})
	return aside, err
}

func (s *Study) restore() (aside string, err error) {
	damages, err := s.damages()
	if err != nil {
		return "", err
	}
	var files []git.Difference
	for _, d := range damages {
		if d.Kind != Deleted && aside == "" {
			if aside, err = s.lab.Aside(LabDir); err != nil {
				return "", err
			}
		}
		if d.Kind != Deleted {
			if err := s.copyAside(d.File, filepath.Join(aside, filepath.FromSlash(d.File))); err != nil {
				return aside, err
			}
		}
		files = append(files, git.Difference{Path: LabDir + "/" + d.File, New: d.kept})
	}
	tip, err := s.Tip()
	if err != nil {
		return aside, err
	}
	return aside, errors.Join(s.writeFiles(files), s.worktree.ResetIndex(tip))
}

// copyAside keeps a file that is about to be replaced. A log stays in its place
// until then, so that the lab never seems to be gone.
func (s *Study) copyAside(file, to string) error {
	if !record.AppendOnly(file) {
		return lab.Rename(s.lab.Path(file), to)
	}
	text, err := lab.ReadText(s.lab.FS(), file)
	if err != nil {
		return err
	}
	return lab.ReplaceDurably(to, text)
}
