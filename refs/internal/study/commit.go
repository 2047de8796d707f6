package study

import (
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/progress"
	"claimset/refs/git"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
)

// Commit implements lab.Keeper. It commits exactly the files that the changes
// name, so ignore rules cannot drop one and stray files are never included.
func (s *Study) Commit(changes []*lab.Change, texts lab.Texts) error {
	if err := s.commitEach(changes, texts); err != nil {
		return errors.Join(err, s.saveOutputs(changes))
	}
	return os.RemoveAll(s.Lab.StatePath(savedOutputsFile))
}

func (s *Study) commitEach(changes []*lab.Change, texts lab.Texts) error {
	for i, c := range changes {
		if len(changes) > 1 {
			if done, err := s.committed(c); err != nil {
				return err
			} else if done {
				continue
			}
		}
		edits, err := s.store(c, texts)
		if err != nil {
			return err
		}
		if err := errors.Join(s.keepOutOfGit(c), s.storePapers(edits)); err != nil {
			return err
		}
		commit, err := s.commit(c, edits)
		if err != nil {
			return err
		}
		if len(c.Outputs) >= manyOutputs {
			// A pack that stays kept does no harm, and is released after the next such run.
			_ = s.Code.ReleaseBatches(s.Branch())
		}
		s.warnIfLarge(c)
		if i == len(changes)-1 {
			s.lastCommit, s.lastTexts = commit, maps.Clone(texts)
		}
	}
	return nil
}

// committed reports whether a journalled change has already been committed.
func (s *Study) committed(c *lab.Change) (bool, error) {
	tip, err := s.Tip()
	if err != nil {
		return false, err
	}
	kept, err := s.textsAt(tip)
	grown := false
	for _, w := range c.Writes {
		if text, exists := kept[w.Path]; w.Append && (!exists || len(text) < w.Offset+len(w.Text)) {
			return false, err
		}
		grown = grown || w.Append
	}
	if err != nil || c.Opens == nil {
		return grown, err
	}
	opened, _, err := history.AttemptsUpTo(s.Code.Repo, tip)
	return slices.ContainsFunc(opened, history.WithNonce(c.Opens.Nonce)), err
}

// store writes the files of a change as objects.
func (s *Study) store(c *lab.Change, texts lab.Texts) (git.Edits, error) {
	edits := git.Edits{}
	for _, w := range c.Writes {
		if lab.IsPrivate(w.Path) {
			continue
		}
		text := w.Text
		if w.Append {
			text = texts[w.Path][:w.Offset+len(w.Text)]
		}
		id, err := s.Code.WriteGrown(text, w.Offset, s.Lab.StatePath(lab.CacheDir, w.Path))
		if err != nil {
			return nil, err
		}
		edits[path.Join(layout.LabDir, w.Path)] = git.Entry{Mode: git.File, ID: id}
	}
	return edits, s.storeOutputs(c.Outputs, edits)
}

// StoreFile writes a file of the checkout as a blob, and returns the hash of the
// bytes that it stored.
func (s *Study) StoreFile(file string) (entry git.Entry, hash canon.Hash, err error) {
	f, err := os.Open(s.Path(file))
	if err != nil {
		return entry, "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return entry, "", err
	}
	entry.Mode = modeOf(info)
	digest, task := canon.NewDigest(), progress.Start("storing "+file, info.Size())
	defer task.End()
	entry.ID, err = s.Code.WriteBlob(io.TeeReader(f, io.MultiWriter(digest, task)), info.Size())
	return entry, digest.Hash(), err
}

func modeOf(info os.FileInfo) git.Mode {
	if info.Mode()&0o100 != 0 {
		return git.Executable
	}
	return git.File
}

// keepOutOfGit handles the files of a change that are never committed: it backs up
// private files, and tells git to ignore outputs that are kept out.
func (s *Study) keepOutOfGit(c *lab.Change) error {
	var err error
	for _, w := range c.Writes {
		if lab.IsPrivate(w.Path) {
			err = errors.Join(err, lab.ReplaceDurably(s.PrivateCopy(w.Path), w.Text))
		}
	}
	patterns := slices.Clone(checkout.AlwaysExcluded)
	for _, file := range c.Unkept {
		patterns = append(patterns, checkout.IgnorePattern(layout.LabDir+"/"+file))
	}
	return errors.Join(err, checkout.Exclude(s.Code, patterns...))
}

// commit adds a commit to the branch, unless its tip already is that commit.
func (s *Study) commit(c *lab.Change, edits git.Edits) (git.OID, error) {
	tip, err := s.Tip()
	if err != nil {
		return "", err
	}
	parent, err := s.Code.Commit(tip)
	if err != nil {
		return "", err
	}
	commit, err := s.commitOn(parent, c, lab.Nonce(), edits)
	if err != nil {
		return "", err
	}
	if err := s.SetMark(intended, commit); err != nil {
		return "", err
	}
	// The order does not matter: after a crash, the journal repeats both steps.
	staged := make(chan error, 1)
	go func() { staged <- s.Worktree.Stage(edits) }()
	if commit != tip {
		err = s.Code.MoveRef(layout.Ref(s.Name), tip, commit)
	}
	if err := errors.Join(err, <-staged); err != nil {
		// A git process left by a killed writer may have moved the branch meanwhile.
		now, tipErr := s.Tip()
		if now != tip && now != commit && now != "" {
			return s.commit(c, edits)
		}
		return "", errors.Join(err, tipErr)
	}
	if c.Reported {
		err = s.SetMark(provisional, commit)
	}
	return commit, errors.Join(err, s.SetMark(Trusted, commit))
}

// commitOn writes the commit of a change. If that would add nothing to parent,
// it returns parent.
func (s *Study) commitOn(parent *git.Commit, c *lab.Change, nonce string, edits git.Edits) (git.OID, error) {
	tree, err := s.Code.EditTree(parent.Tree, edits)
	if err != nil {
		return "", err
	}
	parents := []git.OID{parent.ID}
	for _, pin := range c.Pins {
		// The run is recorded even if its code commit has been deleted.
		if id, err := s.Code.Resolve(pin); err != nil {
			return "", err
		} else if id == "" {
			s.Lab.Say(lab.Warning, "the code commit %s is no longer in this repository, and cannot be kept with the record", git.OID(pin).Short())
		} else if !slices.Contains(parents, id) {
			parents = append(parents, id)
		}
	}
	opened, _ := history.ParseTrailers(parent.Message)
	announces := c.Opens != nil && (opened == nil || opened.Nonce != c.Opens.Nonce)
	pins := len(parents) > 1 && !slices.Equal(parents[1:], parent.FurtherParents())
	if tree == parent.Tree && !announces && !pins {
		return parent.ID, nil
	}
	return s.Code.WriteCommit(tree, parents, history.CommitMessage(c, nonce))
}
