package study

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"claimset/git-claimset/lab"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
)

// storePapers adds to edits what the user has changed in the study's folder
// outside the lab. Papers are completed by hand, and kept with the record (§7.1).
func (s *Study) storePapers(edits git.Edits) error {
	if has, err := s.hasPapers(); !has || err != nil {
		return err
	}
	changed, err := s.Worktree.Status(":(exclude,top)" + layout.LabDir)
	if err != nil {
		return err
	}
	for _, file := range changed {
		if _, written := edits[file.Path]; written || lab.IsLitter(path.Base(file.Path)) {
			continue
		}
		reason, err := s.ReasonToKeepOut(s.Path(file.Path))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			edits[file.Path] = git.Entry{}
		case err != nil:
			s.Lab.Say(lab.Warning, "%s is not committed: %v", file.Path, err)
		case reason != "":
			s.Lab.Say(lab.Warning, "%s is not committed: %s", file.Path, reason)
		default:
			if edits[file.Path], _, err = s.StoreFile(file.Path); err != nil {
				return err
			}
		}
	}
	return nil
}

// hasPapers reports whether the study has files outside the lab. It saves most
// commands from running git status.
func (s *Study) hasPapers() (bool, error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != layout.LabDir && e.Name() != ".git" }) {
		return true, err
	}
	tip, err := s.Tip()
	if err != nil {
		return false, err
	}
	tree, err := s.Code.TreeOf(tip)
	if err != nil {
		return false, err
	}
	kept, err := s.Code.Tree(tree)
	return len(kept) > 1, err
}

// CommitPapers commits pending changes, and any edits outside the lab.
func (s *Study) CommitPapers() error {
	return s.Lab.WhenCommitted(func(texts lab.Texts) error {
		return s.Commit([]*lab.Change{{Subject: "claimset lab: update"}}, texts)
	})
}
