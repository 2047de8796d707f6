package lab

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"claimset/git-claimset/canon"
)

const (
	hashesFile = "hashes.json"
	// A file smaller than this is quicker to hash than to remember.
	worthRemembering = 1 << 20
	// settled is how old a file must be for a change to show in its time, on the
	// coarsest file systems.
	settled = 2 * time.Second
)

// Hashes gives the present hashes of files, for reports. It remembers those of
// large files by size and time, as git does, so nothing that verifies may use it.
type Hashes struct {
	lab  *Lab
	read map[string]canon.Hash
}

type rememberedHash struct {
	Stamp string     `json:"stamp"`
	Hash  canon.Hash `json:"hash"`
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
		hash, _, err := HashFile(os.DirFS(filepath.Dir(path)), filepath.Base(path))
		if err != nil {
			return ""
		}
		return hash
	}
	if info.Size() == 0 {
		return canon.EmptyHash
	} else if info.Size() < worthRemembering || time.Since(info.ModTime()) < settled {
		return sum()
	}
	// What is remembered is disposable: failing to read or write it only costs time.
	remembered, _ := ReadState[canon.Map[rememberedHash]](h.lab, hashesFile)
	stamp := fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	if known := remembered.Get(path); known.Stamp == stamp {
		return known.Hash
	}
	hash := sum()
	if hash != "" && !h.lab.DryRun {
		remembered.Set(path, rememberedHash{stamp, hash})
		_ = h.lab.WriteState(hashesFile, remembered)
	}
	return hash
}
