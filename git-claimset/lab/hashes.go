package lab

import (
	"os"

	"claimset/git-claimset/canon"
)

// CacheDir is the folder of a lab's State that may be deleted at any time.
const CacheDir = "cache"

// Hashes computes the current hashes of files and data folders, for reports. It
// uses the cache of HashData, so it must not be used to verify. It is not safe for
// concurrent use.
type Hashes struct {
	lab  *Lab
	read map[string]canon.Hash
}

// Hashes returns a new Hashes, which reads each file at most once.
func (l *Lab) Hashes() *Hashes { return &Hashes{l, map[string]canon.Hash{}} }

// Of returns the hash of the file or folder at path, or "" if there is none to read.
func (h *Hashes) Of(path string) canon.Hash {
	if _, done := h.read[path]; !done {
		h.read[path] = h.find(path)
	}
	return h.read[path]
}

func (h *Hashes) find(path string) canon.Hash {
	// A record can name any folder, even /, so only one that was hashed here before is read.
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if _, err := os.Stat(h.lab.folderCache(path)); err != nil {
			return ""
		}
	}
	hash, err := h.lab.HashData(path, true)
	if err != nil {
		return ""
	}
	return hash
}
