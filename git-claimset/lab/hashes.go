package lab

import (
	"os"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/memo"
)

const (
	// CacheDir is the folder of a lab's State that may be deleted at any time.
	CacheDir = "cache"
	// A file smaller than this is quicker to hash than to look up.
	minCachedSize = 1 << 20
	// minCachedAge covers the coarsest file systems, on which a second change
	// within this time may leave a file's timestamps the same.
	minCachedAge = 2 * time.Second
)

// Hashes computes the current hashes of files, for reports. It caches those of
// large files by inode, size and times, as git does, so it must not be used to
// verify. It is not safe for concurrent use.
type Hashes struct {
	lab  *Lab
	read map[string]canon.Hash
}

type cachedHash struct {
	Stamp string
	Hash  canon.Hash
}

// Hashes returns a new Hashes, which reads each file at most once.
func (l *Lab) Hashes() *Hashes { return &Hashes{l, map[string]canon.Hash{}} }

// Of returns the hash of the regular file at path, or "" if there is none to read.
func (h *Hashes) Of(path string) canon.Hash {
	if _, done := h.read[path]; !done {
		h.read[path] = h.find(path)
	}
	return h.read[path]
}

func (h *Hashes) find(path string) canon.Hash {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	sum := func() canon.Hash {
		hash, err := HashPath(path)
		if err != nil {
			return ""
		}
		return hash
	}
	if info.Size() == 0 {
		return canon.EmptyHash
	}
	stamp, changed := stampOf(path)
	if stamp == "" || info.Size() < minCachedSize || time.Since(changed) < minCachedAge {
		return sum()
	}
	file := h.lab.StatePath(CacheDir, "hashes")
	cache := memo.Read[map[string]cachedHash](file)
	if known := cache[path]; known.Stamp == stamp {
		return known.Hash
	}
	hash := sum()
	if hash != "" && !h.lab.DryRun && !h.lab.ReadOnly {
		if cache == nil {
			cache = map[string]cachedHash{}
		}
		cache[path] = cachedHash{stamp, hash}
		_ = memo.Write(file, cache) // failing only costs time
	}
	return hash
}
