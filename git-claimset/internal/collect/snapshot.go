package collect

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A snapshot holds the files that a name or pattern covered before the command.
type snapshot struct {
	pattern string
	files   map[string]fs.FileInfo
	err     error
}

func takeSnapshot(pattern string) snapshot {
	s := snapshot{pattern: pattern}
	s.files, s.err = filesOf(pattern)
	var newest time.Time
	for _, info := range s.files {
		if info.ModTime().After(newest) {
			newest = info.ModTime()
		}
	}
	waitForClock(newest)
	return s
}

// written returns the files that have appeared or changed, and how many have not.
func (s snapshot) written() (files []string, unchanged int, err error) {
	now, err := filesOf(s.pattern)
	for file, after := range now {
		if before := s.files[file]; before == nil || !sameState(before, after) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files, len(now) - len(files), cmp.Or(s.err, err)
}

func sameState(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// filesOf returns the regular files that a name or pattern covers. Within a folder it
// follows no link, and passes over git's files and those of runs in progress.
func filesOf(pattern string) (map[string]fs.FileInfo, error) {
	tops := []string{pattern}
	if _, err := os.Stat(pattern); err != nil { // a name may hold brackets without being a pattern
		if tops, err = filepath.Glob(pattern); err != nil {
			return nil, err
		}
	}
	files := map[string]fs.FileInfo{}
	var errs []error
	for _, top := range tops {
		info, err := os.Stat(top)
		if err == nil && info.Mode().IsRegular() {
			files[top] = info
		} else if err == nil && info.IsDir() {
			err = fs.WalkDir(os.DirFS(top), ".", func(path string, entry fs.DirEntry, err error) error {
				switch {
				case err != nil:
				case entry.IsDir() && (entry.Name() == ".git" || strings.HasPrefix(entry.Name(), ".pending-")):
					return fs.SkipDir
				case entry.Type().IsRegular():
					if info, err = entry.Info(); err == nil {
						files[filepath.Join(top, path)] = info
					}
				}
				return err
			})
		}
		errs = append(errs, err)
	}
	return files, errors.Join(errs...)
}

// waitForClock waits until a new write would give a file a later modification time.
// If the command writes the same bytes again, that time is all that changes.
func waitForClock(modified time.Time) {
	tick := 20 * time.Millisecond
	if modified.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	time.Sleep(min(tick, time.Until(modified.Add(tick))))
}
