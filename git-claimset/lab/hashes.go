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
	// A file smaller than this is quicker to hash than to remember.
	worthRemembering = 1 << 20
	// settled is how old a file must be for a change to show in its times, on the
	// coarsest file systems.
	settled = 2 * time.Second
)

// Hashes gives the present hashes of files, for reports. It remembers those of
// large files by inode, size and times, as git does, so nothing that verifies may use it.
type Hashes struct {
	lab  *Lab
	read map[string]canon.Hash
}

type rememberedHash struct {
	Stamp string
	Hash  canon.Hash
}

// Hashes returns a reader that looks at each file once.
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
	if stamp == "" || info.Size() < worthRemembering || time.Since(changed) < settled {
		return sum()
	}
	file := h.lab.StatePath(CacheDir, "hashes")
	remembered := memo.Read[map[string]rememberedHash](file)
	if known := remembered[path]; known.Stamp == stamp {
		return known.Hash
	}
	hash := sum()
	if hash != "" && !h.lab.DryRun {
		if remembered == nil {
			remembered = map[string]rememberedHash{}
		}
		remembered[path] = rememberedHash{stamp, hash}
		_ = memo.Write(file, remembered) // failing only costs time
	}
	return hash
}
