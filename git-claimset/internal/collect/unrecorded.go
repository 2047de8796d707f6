package collect

import (
	"io/fs"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
)

// A summary must stay quick, however much the scripts have written.
const (
	maxVisited     = 2000 // files and folders
	maxHashedFiles = 200
	maxHashedBytes = 8 << 20
)

// Unrecorded names the result files in the usual folders of a project whose
// content no run holds, newest first. Skip says which folders to pass over.
func Unrecorded(project fs.FS, r *record.Record, skip func(dir string) bool) (names []string) {
	files := resultFiles(project, skip)
	if len(files) == 0 {
		return nil
	}
	recorded, anyCompressed := map[canon.Hash]bool{}, false
	for _, e := range r.All(event.TypeRun) {
		if run := event.As[event.Run](e); run != nil {
			for _, file := range slices.Concat(run.Outputs, run.Data) {
				recorded[file.Hash] = true
				anyCompressed = anyCompressed || strings.HasSuffix(file.Path, event.Compressed)
			}
		}
	}
	budget := int64(maxHashedBytes)
	for _, file := range files[:min(len(files), maxHashedFiles)] {
		if file.Size() > budget {
			continue
		}
		// A run would have stored it compressed, and compressing it to compare hashes is too slow.
		if anyCompressed && results.Compressible(file.path, file.Size()) {
			continue
		}
		budget -= file.Size()
		if hash, _, err := lab.HashFile(project, file.path); err == nil && !recorded[hash] {
			names = append(names, file.path)
		}
	}
	return names
}

type resultFile struct {
	path string
	fs.FileInfo
}

func resultFiles(project fs.FS, skip func(dir string) bool) (files []resultFile) {
	for _, top := range []string{"out", "outputs", "results"} {
		visited := 0
		// This is only a reminder, so missing and unreadable folders are skipped and the walk cannot fail.
		_ = fs.WalkDir(project, top, func(path string, entry fs.DirEntry, err error) error {
			switch visited++; {
			case visited > maxVisited:
				return fs.SkipAll
			case err != nil || entry.IsDir() && (entry.Name()[0] == '.' || skip(path)):
				return fs.SkipDir
			case entry.Type().IsRegular() && entry.Name()[0] != '.' && datafile.LooksLikeResults(path):
				if info, err := entry.Info(); err == nil && info.Size() > 0 {
					files = append(files, resultFile{path, info})
				}
			}
			return nil
		})
	}
	slices.SortStableFunc(files, func(a, b resultFile) int { return b.ModTime().Compare(a.ModTime()) })
	return files
}
