package rebuild

import (
	"cmp"
	"slices"
	"strings"

	"claimset/git-claimset/results"
	"claimset/refs/git"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/study"
)

// A file is one version of a file of the study.
type file struct {
	path string
	id   git.OID
	size int64
}

// An omission is what one trial leaves out.
type omission struct {
	files []file
	code  []git.OID
}

// omittable returns all that the commits can do without: the files of runs and
// sources, papers, and code that the remote lacks.
func omittable(s *study.Study, commits []*history.Revision) (all omission, err error) {
	var ids []git.OID
	for _, c := range commits {
		for _, d := range c.Differences {
			_, inLab := layout.InLab(d.Path)
			if owner, _ := layout.OwnerOf(d.Path); (owner != "" || !inLab) && d.New.Mode.IsRegular() {
				all.files, ids = append(all.files, file{path: d.Path, id: d.New.ID}), append(ids, d.New.ID)
			}
		}
		for _, code := range c.FurtherParents() {
			if size, err := s.Code.DiskUsage(code, s.Remote()); err != nil {
				return all, err
			} else if size > 0 && !slices.Contains(all.code, code) {
				all.code = append(all.code, code)
			}
		}
	}
	sizes, err := s.Code.Sizes(ids)
	for i, f := range all.files {
		all.files[i].size = sizes[f.id]
	}
	return all, err
}

// Each trial uploads the commit again, so only a small one is tried file by file.
const maxSingleFiles, maxSingleBytes = 16, 16 << 20

// trials returns the omissions to try, those that lose least first. Refusal is what
// the remote said.
func trials(all omission, refusal string) (list []omission) {
	sets := fileSets(all.files, refusal)
	for _, files := range sets {
		list = append(list, omission{files: files})
	}
	if len(all.code) == 0 {
		return list
	}
	// Code is tried early: the user's own branches still have it.
	list = slices.Insert(list, 0, omission{code: all.code})
	for _, files := range sets {
		list = append(list, omission{files, all.code})
	}
	return list
}

// fileSets returns the files that the refusal points to, then each file alone, and
// then ever more of the largest, so that each set leaves half of the bytes of the last.
func fileSets(files []file, refusal string) (sets [][]file) {
	files = slices.SortedStableFunc(slices.Values(files), func(a, b file) int { return cmp.Compare(rank(b), rank(a)) })
	var suspects []file
	var total int64
	for _, f := range files {
		if total += f.size; strings.Contains(refusal, f.path) || strings.Contains(refusal, string(f.id)) || strings.Contains(strings.ToLower(f.path), "/.git") {
			suspects = append(suspects, f)
		}
	}
	if len(suspects) > 0 {
		sets = append(sets, suspects)
	}
	if len(files) <= maxSingleFiles && total <= maxSingleBytes {
		for i := range files {
			sets = append(sets, files[i:i+1])
		}
	}
	left, target := total, total/2
	for i, f := range files {
		last := i == len(files)-1 || rank(f) >= 0 && rank(files[i+1]) < 0
		if left -= f.size; last || left <= target && target > 0 {
			sets, target = append(sets, files[:i+1]), left/2
		}
	}
	return sets
}

// rank orders files by size, except that results come last, since verdicts are
// checked against them.
func rank(f file) int64 {
	if _, name := layout.OwnerOf(f.path); strings.HasPrefix(name, results.FileName) {
		return -1
	}
	return f.size
}
