// Package rebuild gets a study's pushes going again after the remote has declined
// a commit. It rewrites the unpushed commits without the files or the code that
// the remote objects to. The logs stay byte for byte as they are.
//
// Hosts explain a refusal in their own words, if at all, so the cause is found by
// trial: the commit is pushed with more and more left out until it is accepted.
// If it never is, nothing changes.
package rebuild

import (
	"errors"
	"path"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/study"
)

// An Item is something that was left out of the study's commits.
type Item struct {
	// File is a path in the study's folder, and KeptAt is where that file is now.
	File, KeptAt string
	// Code, if File is empty, is a code commit that is no longer pushed with the study.
	Code git.OID
}

// Push pushes the study, leaving out what the remote declines. It returns what it
// left out, even if it then fails.
func Push(s *study.Study) (left []Item, err error) {
	for {
		err := s.PushPending()
		if !git.FailedFor(err, git.Declined) {
			return left, err
		}
		err = s.WithPushLock(func() error {
			items, err := pushDeclined(s)
			left = append(left, items...)
			return err
		})
		if err != nil && !git.FailedFor(err, git.Diverged) {
			return left, err
		}
	}
}

// pushDeclined finds a form of the declined commit that the remote accepts.
func pushDeclined(s *study.Study) ([]Item, error) {
	f, err := s.Fork()
	if err != nil {
		return nil, err
	}
	refusal, n, err := s.Declined(f)
	if n == 0 || err != nil { // another command has pushed it
		return nil, err
	}
	h, err := history.Read(s.Code.Repo, f.Base, f.Ours[n-1].ID)
	if err != nil {
		return nil, err
	}
	all, err := omittable(s, h.Commits)
	if err != nil {
		return nil, err
	}
	for _, o := range trials(all, refusal) {
		b := &builder{repo: s.Code.Repo, omission: o, tip: f.Base, keptOut: h.Commits[0].Before[record.KeptOutPath]}
		if err := b.add(h.Commits); err != nil {
			return nil, err
		}
		if err := s.Send(b.tip); err == nil {
			return adopt(s, b, f.Ours[n-1].ID)
		} else if !git.FailedFor(err, git.Declined) {
			return nil, err
		}
	}
	return nil, rules.Refuse(rules.Anchor, "leaving out files and code does not help, so nothing was changed: %s", refusal).
		Try("ask the remote's administrator to allow the push, or use another remote: git claimset setup --study %s --remote REMOTE", s.Name)
}

// adopt moves the branch to the commits that the remote has accepted in place of
// those up to declined, followed by the later ones.
func adopt(s *study.Study, b *builder, declined git.OID) (left []Item, err error) {
	for _, code := range b.code {
		left, err = append(left, Item{Code: code}), errors.Join(err, s.SetMark(study.DeclinedCode, code))
	}
	for _, f := range b.files {
		keptAt, keepErr := keep(s, f)
		left, err = append(left, Item{File: f.path, KeptAt: keptAt}), errors.Join(err, keepErr)
	}
	if err != nil {
		return left, err
	}
	return left, s.Rewrite(b.tip, func(tip git.OID) (git.OID, error) {
		later, err := history.Read(s.Code.Repo, declined, tip)
		if err == nil {
			err = b.add(later.Commits)
		}
		return b.tip, err
	})
}

// keep returns where a file that was left out can be found. A file of the lab stays
// in its place. A paper is set aside, or the next command would commit it again.
func keep(s *study.Study, f file) (string, error) {
	if _, inLab := layout.InLab(f.path); inLab {
		return s.Path(f.path), nil
	}
	data, err := s.Code.Blob(f.id)
	if err != nil {
		return "", err
	}
	aside, err := s.Lab.Aside(f.path)
	if err != nil {
		return "", err
	}
	return aside, lab.ReplaceDurably(aside, string(data))
}

// A builder writes commits again, with an omission.
type builder struct {
	repo *git.Repo
	omission
	tip     git.OID
	keptOut string // the list of kept-out files at tip
}

func (b *builder) add(commits []*history.Revision) error {
	for _, c := range commits {
		edits, err := b.edits(c)
		if err != nil {
			return err
		}
		tree, err := b.repo.TreeOf(b.tip)
		if err != nil {
			return err
		}
		if tree, err = b.repo.EditTree(tree, edits); err != nil {
			return err
		}
		var parents []git.OID
		for _, parent := range append([]git.OID{b.tip}, c.FurtherParents()...) {
			if parent != "" && !slices.Contains(b.code, parent) {
				parents = append(parents, parent)
			}
		}
		if b.tip, err = b.repo.WriteCommit(tree, parents, strings.TrimRight(c.Message, "\n")); err != nil {
			return err
		}
	}
	return nil
}

// edits returns c's changes without the omitted files. Those of runs and sources
// are listed as kept out, so that other clones know why they are missing.
func (b *builder) edits(c *history.Revision) (git.Edits, error) {
	edits := git.Edits{}
	b.keptOut += c.Added(record.KeptOutPath)
	for _, d := range c.Differences {
		if !slices.ContainsFunc(b.files, func(f file) bool { return f.path == d.Path && f.id == d.New.ID }) {
			edits[d.Path] = d.New
		} else if name, inLab := layout.InLab(d.Path); inLab {
			data, err := b.repo.Blob(d.New.ID)
			if err != nil {
				return nil, err
			}
			b.keptOut += record.FormatLines([]record.KeptOut{{Path: name, Hash: canon.Sum(data), Size: int64(len(data)), Reason: "the remote declined it"}})
		}
	}
	if b.keptOut == "" {
		return edits, nil
	}
	id, err := b.repo.WriteText(b.keptOut)
	edits[path.Join(layout.LabDir, record.KeptOutPath)] = git.Entry{Mode: git.File, ID: id}
	return edits, err
}
