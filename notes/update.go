package notes

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"claimset/refs/git"
)

// A noteSource returns the new text of each note that should change, given the
// existing notes. An empty text removes a note.
type noteSource func(existing map[git.OID]git.Entry) (map[git.OID]string, error)

// errConflict means that another process moved the notes first.
var errConflict = errors.New("the notes were changed meanwhile")

// update changes the notes, and retries if another process changed them first. It
// needs no lock: the record is read after the ref, and the ref is updated by
// compare-and-swap, so older notes never replace newer ones.
func update(repo *git.Repo, source noteSource) error {
	for {
		if err := tryUpdate(repo, source); !errors.Is(err, errConflict) {
			return err
		}
	}
}

func tryUpdate(repo *git.Repo, source noteSource) error {
	tip, err := repo.Resolve(Ref)
	if err != nil {
		return err
	}
	files, err := repo.Diff("", tip)
	if err != nil {
		return err
	}
	existing := make(map[git.OID]git.Entry, len(files))
	for _, file := range files {
		// git notes spreads a large tree over folders, as ab/cdef.
		existing[git.OID(strings.ReplaceAll(file.Path, "/", ""))] = git.Entry{Name: file.Path, ID: file.New.ID}
	}
	wanted, err := source(existing)
	if err != nil {
		return err
	}
	edits := git.Edits{}
	for _, commit := range slices.Sorted(maps.Keys(wanted)) {
		text, path := wanted[commit], string(commit)
		old, found := existing[commit]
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
			return errConflict
		}
	}
	return err
}
