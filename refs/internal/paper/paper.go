package paper

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/export"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/study"
)

// A PaperFile is a paper as a commit of its study holds it.
type PaperFile struct {
	Name    string
	Commit  git.OID
	Content []byte
}

// StudyOf returns the study that a file is a paper of, going by its path.
func StudyOf(file string) (string, error) {
	path, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	dir := filepath.Dir(path)
	name, isPaper := strings.CutSuffix(filepath.Base(path), export.Suffix)
	if !isPaper || !event.ValidName(name) || filepath.Base(filepath.Dir(dir)) != layout.Folder {
		return "", rules.Refuse(export.Rule, "%s is not a paper of a study, whose path is %s/STUDY/PAPER%s", file, layout.Folder, export.Suffix)
	}
	return filepath.Base(dir), nil
}

// Committed returns a paper of the study, and refuses one whose file
// differs from the study's latest commit.
func Committed(s *study.Study, file string) (*PaperFile, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	tip, err := s.Tip()
	if err != nil {
		return nil, err
	}
	name := filepath.Base(file)
	changed, err := s.Worktree.Status(":(top,literal)" + name)
	if err != nil {
		return nil, err
	}
	if entry, err := s.Code.EntryAt(tip, name); err != nil || entry.ID == "" || len(changed) > 0 {
		refusal := rules.Refuse(export.Rule, "%s is not committed as it stands, and a tag marks a commit", file).Try("git claimset anchor commits and pushes it")
		if !s.Anchors() {
			refusal.Hint = `the next event commits it, such as git claimset note "Completed the paper"`
		}
		return nil, refusal
	}
	return &PaperFile{strings.TrimSuffix(name, export.Suffix), tip, content}, nil
}

// Tag marks the next version of a paper with an annotated tag, which it returns
// and does not push.
func Tag(s *study.Study, paper *PaperFile, message string) (string, error) {
	prefix := s.Branch() + "/" + paper.Name + "/v"
	existing, err := s.Code.Refs(layout.Tags + prefix + "*")
	if err != nil {
		return "", err
	}
	version := 1
	for ref := range existing {
		if n, err := strconv.Atoi(strings.TrimPrefix(ref, layout.Tags+prefix)); err == nil {
			version = max(version, n+1)
		}
	}
	tag := prefix + strconv.Itoa(version)
	if s.Lab.DryRun {
		return tag, nil
	}
	message = cmp.Or(message, fmt.Sprintf("%s/%s: version %d", s.Name, paper.Name, version))
	return tag, s.Code.Tag(tag, paper.Commit, message)
}
