//go:build libgit2

package git

import (
	"path"
	"strings"

	git2go "github.com/libgit2/git2go/v34"
)

func (l *libgit2) Diff(from, to OID) ([]Difference, error) {
	if from == to {
		return nil, nil
	}
	if l.isCanonical(from) && l.isCanonical(to) {
		if found, err := l.diff(from, to); err == nil {
			return found, nil
		}
	}
	return l.git.Diff(from, to)
}

// isCanonical reports whether a tree and its subtrees are as git would write them.
// Libgit2 assumes that they are: if a name occurs twice it reports the second as
// added, so a rewritten log would look like a new one.
func (l *libgit2) isCanonical(tree OID) (canonical bool) {
	if canonical, checked := l.canonical[tree]; checked {
		return canonical
	}
	defer func() { l.canonical[tree] = canonical }()
	entries, err := l.Tree(tree)
	for i, e := range entries {
		if strings.Contains(e.Name, "/") || i > 0 && entries[i-1].sortKey() >= e.sortKey() {
			return false
		}
		switch e.Mode {
		case File, Executable, Symlink, Gitlink:
		case Dir:
			if !l.isCanonical(e.ID) {
				return false
			}
		default:
			return false
		}
	}
	return err == nil
}

func (l *libgit2) diff(from, to OID) ([]Difference, error) {
	var trees [2]*git2go.Tree // nil is the empty tree
	for side, id := range []OID{from, to} {
		if id == "" {
			continue
		}
		oid, err := git2go.NewOid(string(id))
		if err != nil {
			return nil, err
		}
		if trees[side], err = l.repo.LookupTree(oid); err != nil {
			return nil, err
		}
		defer trees[side].Free()
	}
	diff, err := l.repo.DiffTreeToTree(trees[0], trees[1], &git2go.DiffOptions{
		Flags:            git2go.DiffIncludeTypeChange,
		IgnoreSubmodules: git2go.SubmoduleIgnoreNone,
	})
	if err != nil {
		return nil, err
	}
	defer diff.Free() //nolint:errcheck // it fails only if freed twice
	n, err := diff.NumDeltas()
	var found []Difference
	for i := range n {
		delta, err := diff.Delta(i)
		if err != nil {
			return nil, err
		}
		found = append(found, Difference{delta.NewFile.Path, entryOf(delta.OldFile), entryOf(delta.NewFile)})
	}
	return found, err
}

func entryOf(f git2go.DiffFile) Entry {
	if f.Mode == 0 {
		return Entry{}
	}
	return Entry{path.Base(f.Path), Mode(f.Mode), OID(f.Oid.String())}
}
