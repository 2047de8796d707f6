package collect

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"claimset/git-claimset/datafile"
	"claimset/git-claimset/internal/fsutil"
)

// copiesDir, in the folder of a run or a cell, holds the files that gave results.
const copiesDir = "results-from"

// SaveCopy writes a copy of a file into the folder of a run or cell, under an unused name.
// The copy is of the whole file, even if name ends in #PART.
func SaveCopy(dir, name string, data []byte) error {
	path, _ := datafile.SplitName(name)
	return fsutil.Replace(unusedPath(dir, copiesDir, path), data)
}

// unusedPath returns a new path for the copy of a file, in a folder below dir.
func unusedPath(dir, folder, path string) string {
	to := filepath.Join(dir, folder, copyPath(path))
	for n := 2; exists(to); n++ {
		to = filepath.Join(dir, folder, strconv.Itoa(n)+"-"+PortableName(filepath.Base(path)))
	}
	return to
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// copyPath returns a relative, portable path for the copy of a file.
func copyPath(path string) string {
	var parts []string
	if !filepath.IsLocal(path) {
		path = filepath.Base(path)
	}
	for part := range strings.SplitSeq(filepath.ToSlash(filepath.Clean(path)), "/") {
		parts = append(parts, PortableName(part))
	}
	return filepath.Join(parts...)
}

// PortableName returns a file name that git and every file system accept.
func PortableName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("=,.+-", r) {
			return r
		}
		return '_'
	}, name)
	return strings.Trim(name, ".")
}
