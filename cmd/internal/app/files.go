package app

import (
	"os"
	"path/filepath"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/results"
)

// ShortPath returns path relative to the working directory if it lies below it,
// and otherwise as it is.
func ShortPath(path string) string {
	here, _ := os.Getwd()                  // if either fails,
	real, _ := filepath.EvalSymlinks(here) // the path is only longer
	for _, base := range []string{here, real} {
		if rel, err := filepath.Rel(base, path); err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel)
		}
	}
	return path
}

// ReadJSON reads a JSON file that the user named.
func ReadJSON(path string) (canon.Value, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return results.ParseJSON(data)
}
