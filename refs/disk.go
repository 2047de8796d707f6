package refs

import (
	"io/fs"
	"os"
	"path/filepath"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
)

// Within returns path relative to dir, with slashes, if it is dir or below it.
func Within(dir, path string) (string, bool) {
	rel, err := filepath.Rel(RealPath(dir), RealPath(path))
	return filepath.ToSlash(rel), dir != "" && err == nil && filepath.IsLocal(rel)
}

// RealPath returns a path as an absolute one without links. It need not exist yet.
func RealPath(path string) string {
	path, _ = filepath.Abs(path)
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			return resolved + path[len(dir):]
		}
	}
	return path
}

// nearest returns path, or the closest folder above it that exists. Only such
// a path shows where its symbolic links lead.
func nearest(path string) string {
	for {
		if _, err := os.Stat(path); err == nil || filepath.Dir(path) == path {
			return path
		}
		path = filepath.Dir(path)
	}
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

func renameAll(top string, moves []event.Move) error {
	for _, m := range moves {
		if to := filepath.Join(top, m.To); !exists(to) {
			if err := lab.Rename(filepath.Join(top, m.From), to); err != nil {
				return err
			}
		}
	}
	return nil
}

// eachFile visits everything below dir that is not a folder.
func eachFile(dir string, visit func(file string) error) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return visit(file)
	})
}
