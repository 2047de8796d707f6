package layout

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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

// Exists reports whether there is a file, folder or link at this path.
func Exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// ReadDir is os.ReadDir, except that a missing folder is empty.
func ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}
