package study

import (
	"path"
	"strings"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs/git"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
)

// Altered implements lab.Keeper.
func (s *Study) Altered(texts lab.Texts) (kept lab.Texts, isTrusted bool, err error) {
	tip, err := s.Tip()
	if err != nil {
		return nil, false, err
	}
	if kept, err = s.differing(tip, texts); err != nil || s.MadeHere(tip) {
		return kept, true, err
	}
	return kept, false, s.checkExternalCommits(tip)
}

// differing returns a commit's copy of each append-only file that is not as in texts.
func (s *Study) differing(commit git.OID, texts lab.Texts) (lab.Texts, error) {
	ids, err := appendOnlyBlobs(s.Code.Repo, commit)
	if err != nil {
		return nil, err
	}
	kept := lab.Texts{}
	for file := range texts {
		if ids[file] == "" {
			kept[file] = ""
		}
	}
	for file, id := range ids {
		if text, present := texts[file]; present && s.Code.BlobID(text) == id {
			continue
		}
		data, err := s.Code.Blob(id)
		if err != nil {
			return nil, err
		}
		kept[file] = string(data)
	}
	return kept, nil
}

// checkAppendOnly returns an error if a commit after base, up to tip, changes or
// removes part of an append-only file.
func (s *Study) checkAppendOnly(base, tip git.OID) error {
	h, err := history.Read(s.Code.Repo, base, tip)
	if err != nil {
		return err
	}
	if rewrites := h.Rewrites; len(rewrites) > 0 {
		return rewrites[0].Violation().Try("git claimset doctor")
	}
	return nil
}

// appendOnlyBlobs returns the objects that hold a commit's append-only files.
func appendOnlyBlobs(repo *git.Repo, commit git.OID) (map[string]git.OID, error) {
	tree, err := repo.TreeOf(commit)
	if err != nil {
		return nil, err
	}
	ids := map[string]git.OID{}
	for _, within := range append([]string{""}, record.LogDirs...) {
		dir := path.Join(layout.LabDir, within)
		folder, err := repo.Entry(tree, dir)
		if err != nil {
			return nil, err
		} else if folder.Mode != git.Dir {
			continue
		}
		entries, err := repo.Tree(folder.ID)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if file, ok := layout.AppendOnly(dir + "/" + e.Name); ok && e.Mode.IsRegular() {
				ids[file] = e.ID
			}
		}
	}
	return ids, nil
}

// Edited returns the expected content of each append-only file that was edited by
// hand.
func (s *Study) Edited(texts lab.Texts) (lab.Texts, error) {
	tip, err := s.Tip()
	if err != nil {
		return nil, err
	}
	kept, err := s.differing(tip, texts)
	if err != nil {
		return nil, err
	}
	waiting, err := s.Lab.Uncommitted()
	for file := range kept {
		kept[file] = lab.Expected(file, kept[file], waiting)
		if text, present := texts[file]; present && text == kept[file] && len(waiting) > 0 {
			delete(kept, file)
		}
	}
	return kept, err
}

// Original returns a line of an append-only file as it was first committed.
func (s *Study) Original(file string, line int) (string, bool) {
	for _, c := range s.revisions() {
		if text := c.Texts[file]; c.Added(file) != "" && line > 0 && strings.Count(text, "\n") >= line {
			return strings.SplitN(text, "\n", line+1)[line-1], true
		}
	}
	return "", false
}

// readRevisions returns the remote's commits and then the local ones. The
// remote's come first because the local history may have been rewritten.
func (s *Study) readRevisions() (all []*history.Revision) {
	for _, find := range []func() (git.OID, error){s.Pushed, s.Tip} {
		tip, err := find()
		h := &history.History{}
		if err == nil {
			h, err = history.Read(s.Code.Repo, "", tip)
		}
		if err != nil {
			s.Lab.Say(lab.Warning, "the history of %s cannot be read: %v", s.Branch(), err)
			continue
		}
		all = append(all, h.Commits...)
	}
	return all
}
