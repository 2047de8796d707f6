package provenance

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"claimset/refs/git"
)

// To git a changed submodule is one changed file, even if it has only gained an output,
// and a run's patch leaves it out. So the files inside it are looked at one by one.
// They are not copied into the record, whose readers may have no right to them.

var compiledExtensions = strings.Fields(`.c .cc .cpp .cu .cuh .cxx .f .f90 .go .h .hpp .java .pyx .rs .scala`)

// isSourceCode reports whether a file's name is that of a script, or of code to compile.
func isSourceCode(file string) bool {
	return hasScriptName(file) || slices.Contains(compiledExtensions, strings.ToLower(path.Ext(file)))
}

// splitSubmodules takes the files of a checkout that differ from a commit. It returns those
// that are not submodules, and the tracked files that differ inside those that are.
func splitSubmodules(repo *git.Repo, commit git.OID, changed []string) (own, inner []string, err error) {
	for _, file := range changed {
		var entry git.Entry
		dir := filepath.Join(repo.Top, file)
		if git.IsOwnRepository(dir) {
			if entry, err = repo.EntryAt(commit, file); err != nil {
				return nil, nil, err
			}
		}
		if entry.Mode != git.Gitlink {
			own = append(own, file)
			continue
		}
		edits, err := editsSince(dir, entry.ID)
		if err != nil {
			return nil, nil, err
		}
		for _, edit := range edits {
			inner = append(inner, path.Join(file, edit))
		}
	}
	return own, inner, nil
}

// editsSince returns the tracked files of the submodule in dir that differ from a commit.
// If it lacks that commit, any file may differ, and the answer is ".".
func editsSince(dir string, commit git.OID) ([]string, error) {
	submodule, err := git.Open(dir)
	if err != nil {
		return nil, err
	}
	defer submodule.Close()
	head, err := submodule.Resolve("HEAD")
	if err != nil {
		return nil, err
	}
	committed, err := submodule.Diff(commit, head)
	if errors.Is(err, git.ErrMissing) {
		return []string{"."}, nil
	} else if err != nil {
		return nil, err
	}
	uncommitted, err := submodule.Status()
	if err != nil {
		return nil, err
	}
	var changed []string
	for _, difference := range committed {
		changed = append(changed, difference.Path)
	}
	for _, change := range uncommitted {
		if !change.Untracked {
			changed = append(changed, change.Path)
		}
	}
	own, inner, err := splitSubmodules(submodule, commit, changed)
	return append(own, inner...), err
}

// inSubmodule reports whether a file lies in a submodule of the run's commit.
func (w *Watch) inSubmodule(file string) bool {
	for dir := path.Dir(w.resolved(file)); filepath.IsLocal(dir) && dir != "."; dir = path.Dir(dir) {
		if entry, err := w.place.Code.EntryAt(git.OID(w.Commit), dir); err == nil && entry.Mode == git.Gitlink {
			return true
		}
	}
	return false
}

// findCommitted reports whether a commit has a file, also by way of a submodule. If that
// is a blob, it calls found, unless it is nil, with the repository that holds it and its path there.
func findCommitted(repo *git.Repo, commit git.OID, file string, found func(*git.Repo, string, git.OID)) bool {
	for dir := file; filepath.IsLocal(dir) && dir != "."; dir = path.Dir(dir) {
		entry, err := repo.EntryAt(commit, dir)
		if err != nil || entry.ID == "" {
			continue
		}
		if entry.Mode != git.Gitlink || dir == file {
			if found != nil && entry.Mode != git.Dir && entry.Mode != git.Gitlink {
				found(repo, file, entry.ID)
			}
			return entry.Mode != git.Dir
		}
		submodule, err := git.Open(filepath.Join(repo.Top, dir))
		if err != nil {
			return false
		}
		defer submodule.Close()
		return findCommitted(submodule, entry.ID, strings.TrimPrefix(file, dir+"/"), found)
	}
	return false
}
