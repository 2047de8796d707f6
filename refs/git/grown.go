package git

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"claimset/git-claimset/bulk"
	"claimset/git-claimset/memo"
)

// A file that only grows would cost a whole compressed copy for each commit. So
// all its versions are kept in one pack, which each commit replaces:
//
//	base      some earlier version, whole; its compressed bytes are copied over
//	previous  base, and what was added since
//	newest    previous, and what this commit adds: the delta that a push sends
//	others    the first so many bytes of previous
//
// Nothing is compressed twice, and no version is more than two steps from base.

const (
	// Outside these sizes a file is a loose object like any other.
	minGrown, maxGrown = 128 << 10, 1 << 30
	// A new base is compressed once the old one lacks this share of the file.
	rebaseShare = 32
)

// A lineage describes the pack of one growing file. It is only a memo: without
// it a new pack is begun, and the old one stays until git gc takes it.
type lineage struct {
	Pack     string
	Base     version
	BaseSize int    // of the pack's first entry
	BaseSum  uint64 // of the same
	Versions []version
}

type version struct {
	ID   OID
	Size int
}

// WriteGrown is WriteText for a file that was committed before with its first
// had bytes. MemoFile is a file in which to note how it was stored.
func (r *Repo) WriteGrown(text string, had int, memoFile string) (OID, error) {
	if had < minGrown || had >= len(text) || len(text) > maxGrown || r.Enabled("core.sharedrepository") {
		return r.WriteText(text)
	}
	var newest version
	var hashing sync.WaitGroup
	hashing.Go(func() { newest = version{r.BlobID(text), len(text)} })
	previous := version{r.BlobID(text[:had]), had}
	old := memo.Read[lineage](memoFile)
	if n := len(old.Versions); n == 0 || !r.precedes(old.Versions[n-1], previous, text) {
		old = lineage{}
	}
	now := lineage{Base: old.Base, Versions: slices.Compact(append(old.Versions, previous))}
	base := r.baseEntry(old)
	if base == nil || had-old.Base.Size > had/rebaseShare {
		now.Base, base = previous, deflate(entryHeader(packedBlob, had), bulk.Bytes(text[:had]))
	}
	now.BaseSize, now.BaseSum = len(base), xxhash.Sum64(base)

	p := new(pack)
	at := p.add(now.Base.ID, base)
	if previous != now.Base {
		at = p.addDelta(previous.ID, at, now.Base.Size, now.Base.Size, text[now.Base.Size:had])
	}
	hashing.Wait()
	p.addDelta(newest.ID, at, had, had, text[had:])
	for _, v := range now.Versions {
		if v != now.Base && v != previous {
			p.addDelta(v.ID, at, had, v.Size, "")
		}
	}
	var err error
	if now.Pack, err = r.writePack(p); err != nil {
		return "", err
	}
	now.Versions = append(now.Versions, newest)
	if memo.Write(memoFile, now) == nil && old.Pack != "" && old.Pack != now.Pack {
		r.dropPack(old.Pack)
	}
	return newest.ID, nil
}

// precedes reports whether v is previous, or an earlier state of the same text.
func (r *Repo) precedes(v, previous version, text string) bool {
	return v == previous || v.Size < previous.Size && r.BlobID(text[:v.Size]) == v.ID
}

// baseEntry returns the first entry of a lineage's pack, if that is still intact.
func (r *Repo) baseEntry(l lineage) []byte {
	f, err := os.Open(r.packPath(l.Pack, ".pack"))
	if err != nil {
		return nil
	}
	defer f.Close()
	entry := bulk.Make[byte](l.BaseSize)
	if _, err := f.ReadAt(entry, packHeader); err != nil || xxhash.Sum64(entry) != l.BaseSum {
		return nil
	}
	return entry
}

// dropPack removes a pack whose objects are all in a newer one, unless git has
// built on it. One that cannot be removed only takes up room.
func (r *Repo) dropPack(name string) {
	path := r.packPath(name, ".pack")
	pack, err := os.Stat(path)
	if err != nil {
		return
	}
	for _, user := range []string{filepath.Join(filepath.Dir(path), "multi-pack-index"), filepath.Join(filepath.Dir(path), "multi-pack-index.d"), r.packPath(name, ".keep")} {
		if info, err := os.Stat(user); err == nil && !info.ModTime().Before(pack.ModTime()) {
			return
		}
	}
	if os.Remove(r.packPath(name, ".idx")) == nil {
		_ = os.Remove(path)
	}
}
