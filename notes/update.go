package notes

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"claimset/refs/git"
)

// A derivation returns the text that notes should have; "" removes one.
type derivation func(held map[git.OID]git.Entry) (map[git.OID]string, error)

// errOvertaken means that another process moved the notes first.
var errOvertaken = errors.New("the notes were changed meanwhile")

// update needs no lock. The record is read after the ref, and the ref moves only
// if it stood still, so an older state never replaces a newer one. Whoever loses
// a race usually finds that the winner has written its lines too.
func update(repo *git.Repo, derive derivation) error {
	for {
		if err := tryUpdate(repo, derive); !errors.Is(err, errOvertaken) {
			return err
		}
	}
}

func tryUpdate(repo *git.Repo, derive derivation) error {
	tip, err := repo.Resolve(Ref)
	if err != nil {
		return err
	}
	files, err := repo.Diff("", tip)
	if err != nil {
		return err
	}
	held := make(map[git.OID]git.Entry, len(files))
	for _, file := range files {
		// git notes spreads a large tree over folders, as ab/cdef.
		held[git.OID(strings.ReplaceAll(file.Path, "/", ""))] = git.Entry{Name: file.Path, ID: file.New.ID}
	}
	wanted, err := derive(held)
	if err != nil {
		return err
	}
	edits := git.Edits{}
	for _, commit := range slices.Sorted(maps.Keys(wanted)) {
		text, path := wanted[commit], string(commit)
		old, found := held[commit]
		if found {
			path = old.Name
		}
		switch {
		case text == "" && found:
			edits[path] = git.Entry{}
		case text != "" && repo.BlobID(text) != old.ID:
			blob, err := repo.WriteText(text)
			if err != nil {
				return err
			}
			edits[path] = git.Entry{Mode: git.File, ID: blob}
		}
	}
	if len(edits) == 0 {
		return nil
	}
	return commitEdits(repo, tip, edits)
}

func commitEdits(repo *git.Repo, tip git.OID, edits git.Edits) error {
	tree, err := repo.TreeOf(tip)
	if err != nil {
		return err
	}
	if tree, err = repo.EditTree(tree, edits); err != nil {
		return err
	}
	// Without a parent, the many earlier states of a long note can be collected.
	commit, err := repo.WriteCommit(tree, nil, "Notes derived by git claimset\n")
	if err != nil {
		return err
	}
	if err = repo.MoveRef(Ref, tip, commit); err != nil {
		if now, readErr := repo.Resolve(Ref); readErr == nil && now != tip {
			return errOvertaken
		}
	}
	return err
}
