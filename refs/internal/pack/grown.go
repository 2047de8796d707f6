package pack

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
//	others    prefixes of previous
//
// Nothing is compressed twice, and no version is more than two steps from base.

const (
	// A file outside these sizes is better stored as a loose object.
	minGrown, maxGrown = 128 << 10, 1 << 30
	// A new base is compressed once the file has grown by 1/rebaseDivisor.
	rebaseDivisor = 32
)

// A packInfo describes the pack that holds a file's versions. It is only a cache:
// without it a new pack is started, and the old one stays until git gc removes it.
type packInfo struct {
	Pack     string
	Base     version
	BaseSize int    // of the pack's first entry
	BaseSum  uint64 // of the same
	Versions []version
}

type version struct {
	ID   string
	Size int
}

// Suits reports whether WriteGrown can store a file that has grown from oldSize
// to newSize bytes, and is worth using for it.
func Suits(oldSize, newSize int) bool {
	return minGrown <= oldSize && oldSize < newSize && newSize <= maxGrown
}

// WriteGrown stores text as a blob and returns its name. The first oldSize bytes
// of text are the file's previous version, and the sizes must satisfy Suits. The
// file memoFile caches where the earlier versions are.
func (s Store) WriteGrown(text string, oldSize int, memoFile string) (string, error) {
	var newest version
	var hashing sync.WaitGroup
	hashing.Go(func() { newest = version{s.BlobID(text), len(text)} })
	previous := version{s.BlobID(text[:oldSize]), oldSize}
	old := memo.Read[packInfo](memoFile)
	if n := len(old.Versions); n == 0 || !s.isPrefix(old.Versions[n-1], previous, text) {
		old = packInfo{}
	}
	now := packInfo{Base: old.Base, Versions: slices.Compact(append(old.Versions, previous))}
	base := s.baseEntry(old)
	if base == nil || oldSize-old.Base.Size > oldSize/rebaseDivisor {
		now.Base, base = previous, deflate(entryHeader(packedBlob, oldSize), bulk.Bytes(text[:oldSize]))
	}
	now.BaseSize, now.BaseSum = len(base), xxhash.Sum64(base)

	p := new(builder)
	at := p.add(now.Base.ID, base)
	if previous != now.Base {
		at = p.addDelta(previous.ID, at, now.Base.Size, now.Base.Size, text[now.Base.Size:oldSize])
	}
	hashing.Wait()
	p.addDelta(newest.ID, at, oldSize, oldSize, text[oldSize:])
	for _, v := range now.Versions {
		if v != now.Base && v != previous {
			p.addDelta(v.ID, at, oldSize, v.Size, "")
		}
	}
	var err error
	if now.Pack, err = s.writePack(p); err != nil {
		return "", err
	}
	now.Versions = append(now.Versions, newest)
	if memo.Write(memoFile, now) == nil && old.Pack != "" && old.Pack != now.Pack {
		s.removePack(old.Pack)
	}
	return newest.ID, nil
}

// isPrefix reports whether v is previous, or an earlier state of the same text.
func (s Store) isPrefix(v, previous version, text string) bool {
	return v == previous || v.Size < previous.Size && s.BlobID(text[:v.Size]) == v.ID
}

// baseEntry returns the first entry of a pack, or nil if it is missing or damaged.
func (s Store) baseEntry(l packInfo) []byte {
	f, err := os.Open(s.packPath(l.Pack, ".pack"))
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

// removePack removes a pack whose objects are all in a newer one, unless a .keep
// file or a multi-pack index may refer to it. Failing to remove it only wastes
// space.
func (s Store) removePack(name string) {
	path := s.packPath(name, ".pack")
	pack, err := os.Stat(path)
	if err != nil {
		return
	}
	for _, user := range []string{filepath.Join(filepath.Dir(path), "multi-pack-index"), filepath.Join(filepath.Dir(path), "multi-pack-index.d"), s.packPath(name, ".keep")} {
		if info, err := os.Stat(user); err == nil && !info.ModTime().Before(pack.ModTime()) {
			return
		}
	}
	if os.Remove(s.packPath(name, ".idx")) == nil {
		_ = os.Remove(path)
	}
}
