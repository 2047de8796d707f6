package refs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/secret"
	"claimset/refs/git"
)

// storePapers adds to edits what the user has changed in the study's folder
// outside the lab. Papers are completed by hand, and kept with the record (§7.1).
func (s *Study) storePapers(edits git.Edits) error {
	if has, err := s.hasPapers(); !has || err != nil {
		return err
	}
	changed, err := s.worktree.Status(":(exclude,top)" + LabDir)
	if err != nil {
		return err
	}
	for _, file := range changed {
		if _, written := edits[file.Path]; written || lab.IsLitter(path.Base(file.Path)) {
			continue
		}
		reason, err := s.unfit(filepath.Join(s.Dir, filepath.FromSlash(file.Path)))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			edits[file.Path] = git.Entry{}
		case err != nil:
			s.lab.Say(lab.Warning, "%s is not committed: %v", file.Path, err)
		case reason != "":
			s.lab.Say(lab.Warning, "%s is not committed: %s", file.Path, reason)
		default:
			if edits[file.Path], _, err = s.storeFile(file.Path); err != nil {
				return err
			}
		}
	}
	return nil
}

// hasPapers spares most commands a git status.
func (s *Study) hasPapers() (bool, error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != LabDir && e.Name() != ".git" }) {
		return true, err
	}
	tip, err := s.Tip()
	if err != nil {
		return false, err
	}
	tree, err := s.code.TreeOf(tip)
	if err != nil {
		return false, err
	}
	kept, err := s.code.Tree(tree)
	return len(kept) > 1, err
}

// unfit says why a file must not go on a branch that is never rewritten.
func (s *Study) unfit(path string) (reason string, err error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "it is not a plain file", nil
	case info.Size() > s.place().MaxFileSize():
		return "it is larger than claimset.maxFileSize", nil
	}
	data, err := os.ReadFile(path)
	if found := secret.FindInFile(string(data)); found != "" && !s.lab.AllowSecrets {
		return "it holds what looks like " + found, nil
	}
	return "", err
}
