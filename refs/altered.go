package refs

import (
	"path"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs/git"
)

// Altered implements lab.Keeper.
func (s *Study) Altered(texts lab.Texts) (kept lab.Texts, isTrusted bool, err error) {
	tip, err := s.Tip()
	if err != nil {
		return nil, false, err
	}
	if kept, err = s.differing(tip, texts); err != nil || s.isOwn(tip) {
		return kept, true, err
	}
	return kept, false, s.checkForeign(tip)
}

// differing returns a commit's copy of each append-only file that is not as in texts.
func (s *Study) differing(commit git.OID, texts lab.Texts) (lab.Texts, error) {
	ids, err := appendOnlyBlobs(s.code.Repo, commit)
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
		if text, present := texts[file]; present && s.code.BlobID(text) == id {
			continue
		}
		data, err := s.code.Blob(id)
		if err != nil {
			return nil, err
		}
		kept[file] = string(data)
	}
	return kept, nil
}

// checkGrows refuses a line of commits that does not only add to the record.
func (s *Study) checkGrows(base, tip git.OID) error {
	h, err := readHistory(s.code.Repo, base, tip)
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
		dir := path.Join(LabDir, within)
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
			if file, ok := appendOnly(dir + "/" + e.Name); ok && e.Mode.IsRegular() {
				ids[file] = e.ID
			}
		}
	}
	return ids, nil
}

// edited returns what each append-only file should hold, of those that do not.
func (s *Study) edited(texts lab.Texts) (lab.Texts, error) {
	tip, err := s.Tip()
	if err != nil {
		return nil, err
	}
	kept, err := s.differing(tip, texts)
	if err != nil {
		return nil, err
	}
	waiting, err := s.lab.Uncommitted()
	for file := range kept {
		kept[file] = lab.Expected(file, kept[file], waiting)
		if text, present := texts[file]; present && text == kept[file] && len(waiting) > 0 {
			delete(kept, file)
		}
	}
	return kept, err
}
