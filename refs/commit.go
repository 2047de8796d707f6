package refs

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
)

// Commit implements lab.Keeper. Only what a change names is committed, so no
// ignore rule can drop a file and nothing else in the lab can slip in.
func (s *Study) Commit(changes []*lab.Change, texts lab.Texts) error {
	if err := s.commitEach(changes, texts); err != nil {
		return errors.Join(err, s.shelve(changes))
	}
	return os.RemoveAll(s.lab.StatePath(shelfFile))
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
		s.warnOfSize(c)
		if i == len(changes)-1 {
			s.made, s.madeTexts = commit, maps.Clone(texts)
		}
	}
	return nil
}

// committed reports whether a change that others have followed is in a commit.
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
	opened, _, err := attemptsUpTo(s.code.Repo, tip)
	return slices.ContainsFunc(opened, named(c.Opens.Nonce)), err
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
		id, err := s.code.WriteGrown(text, w.Offset, s.lab.StatePath(lab.CacheDir, w.Path))
		if err != nil {
			return nil, err
		}
		edits[path.Join(LabDir, w.Path)] = git.Entry{Mode: git.File, ID: id}
	}
	return edits, s.storeOutputs(c.Outputs, edits)
}

// storeFile stores a file of the checkout, and returns the hash of what was stored.
func (s *Study) storeFile(file string) (entry git.Entry, hash canon.Hash, err error) {
	f, err := os.Open(s.path(file))
	if err != nil {
		return entry, "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return entry, "", err
	}
	if entry.Mode = git.File; info.Mode()&0o100 != 0 {
		entry.Mode = git.Executable
	}
	digest, task := canon.NewDigest(), progress.Start("storing "+file, info.Size())
	defer task.End()
	entry.ID, err = s.code.WriteBlob(io.TeeReader(f, io.MultiWriter(digest, task)), info.Size())
	return entry, digest.Hash(), err
}

// keepOutOfGit looks after the files of a change that no commit will hold.
func (s *Study) keepOutOfGit(c *lab.Change) error {
	var err error
	for _, w := range c.Writes {
		if lab.IsPrivate(w.Path) {
			err = errors.Join(err, lab.ReplaceDurably(s.privateCopy(w.Path), w.Text))
		}
	}
	patterns := slices.Clone(alwaysExcluded)
	for _, file := range c.Unkept {
		patterns = append(patterns, pattern(LabDir+"/"+file))
	}
	return errors.Join(err, s.code.exclude(patterns...))
}

// commit adds a commit to the branch, unless its tip already is that commit.
func (s *Study) commit(c *lab.Change, edits git.Edits) (git.OID, error) {
	tip, err := s.Tip()
	if err != nil {
		return "", err
	}
	parent, err := s.code.Commit(tip)
	if err != nil {
		return "", err
	}
	commit, err := s.commitOn(parent, c, edits)
	if err != nil {
		return "", err
	}
	if err := s.mark(intended, commit); err != nil {
		return "", err
	}
	// Either may come first: after a crash, the journal has both done again.
	staged := make(chan error, 1)
	go func() { staged <- s.worktree.Stage(edits) }()
	if commit != tip {
		err = s.code.MoveRef(Ref(s.Name), tip, commit)
	}
	if err := errors.Join(err, <-staged); err != nil {
		// The git that a killed writer had started may have got there first.
		if now, _ := s.Tip(); now != tip && now != commit && now != "" {
			return s.commit(c, edits)
		}
		return "", err
	}
	if c.Reported {
		err = s.mark(provisional, commit)
	}
	return commit, errors.Join(err, s.mark(trusted, commit))
}

// commitOn writes the commit of a change. If that would add nothing to parent,
// it returns parent.
func (s *Study) commitOn(parent *git.Commit, c *lab.Change, edits git.Edits) (git.OID, error) {
	tree, err := s.code.EditTree(parent.Tree, edits)
	if err != nil {
		return "", err
	}
	parents := []git.OID{parent.ID}
	for _, pin := range c.Pins {
		// A commit that is gone must not cost the record its run.
		if id, err := s.code.Resolve(pin); err != nil {
			return "", err
		} else if id == "" {
			s.lab.Say(lab.Warning, "the code commit %s is no longer in this repository, and cannot be kept with the record", git.OID(pin).Short())
		} else if !slices.Contains(parents, id) {
			parents = append(parents, id)
		}
	}
	opened, _ := parseTrailers(parent.Message)
	announces := c.Opens != nil && (opened == nil || opened.Nonce != c.Opens.Nonce)
	pins := len(parents) > 1 && !slices.Equal(parents[1:], parent.FurtherParents())
	if tree == parent.Tree && !announces && !pins {
		return parent.ID, nil
	}
	return s.code.WriteCommit(tree, parents, message(c))
}
