package refs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"claimset/git-claimset/lab"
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
		reason, err := s.unfit(s.path(file.Path))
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

// CommitPapers commits what waits, and whatever has changed outside the lab.
func (s *Study) CommitPapers() error {
	return s.lab.Settled(func(texts lab.Texts) error {
		return s.Commit([]*lab.Change{{Subject: "claimset lab: update"}}, texts)
	})
}
