package guard

import (
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"claimset/refs"
)

// unknown is a placeholder for text that could only be found by running a command.
const unknown = "\uE000"

// absolute resolves path against dir. A path that begins with unknown text could
// be anywhere, so it is placed under the root, where it matches no file.
func absolute(dir, path string) string {
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case strings.HasPrefix(path, unknown):
		return filepath.Join(string(filepath.Separator), path)
	}
	return filepath.Join(dir, path)
}

// ancestors yields an absolute path and each folder above it.
func ancestors(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(path) && path != filepath.Dir(path) {
			path = filepath.Dir(path)
		}
	}
}

func within(dir, path string) bool {
	_, inside := refs.Within(dir, path)
	return inside
}

func exists(parts ...string) bool {
	_, err := os.Lstat(filepath.Join(parts...))
	return err == nil
}

// isFolder reports whether path is a folder, and no link to one.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// openRegular returns nil unless path is an ordinary file: a pipe would block.
func openRegular(path string) *os.File {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, _ := os.Open(path) // nil if it cannot be read
	return file
}

// readText returns the start of an ordinary file, or "".
func readText(path string) string {
	file := openRegular(path)
	if file == nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxPatch)) // what was read is enough
	return string(text)
}
