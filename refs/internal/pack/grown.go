package pack

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"claimset/git-claimset/bulk"
	"claimset/git-claimset/memo"
)

// Each new version of a file is a loose object, which reuses the compressed bytes
// of the version before. It must be loose, because no ref reaches it yet, and git
// repack deletes such an object from a pack.
//
// When the loose versions take too much room, those that a ref reaches by then
// move to a new pack. This package never deletes a pack, since it cannot know
// whether git is just writing a multi-pack index that names it.

const (
	// A file outside these sizes is better stored as an ordinary loose object.
	minGrown, maxGrown = 128 << 10, 1 << 30
	// Loose versions are packed once they are this many, and take this many bytes.
	packCount, packBytes = 16, 8 << 20
)

// A history lists the loose versions of a file. It is only a cache: without it
// the file is compressed again, and its loose versions are left to git gc.
type history struct {
	Versions []version // each is a prefix of the next
	Stored   int       // the size of their loose objects together
	Blocks   int       // the size of the last version's compressed content
	Sum      uint64    // and its checksum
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

// WriteGrown stores a version of an append-only file as a blob, and returns its
// name. The file memoFile caches what it knows of the earlier versions.
func (s Store) WriteGrown(text, memoFile string) (string, error) {
	id := sync.OnceValue(func() string { return s.BlobID(text) })
	go id()
	h := memo.Read[history](memoFile)
	blocks, covered := []byte(nil), 0 // blocks is text[:covered], compressed
	switch last, ok := s.lastVersion(h, text); {
	case !ok:
		h = history{}
	case len(h.Versions) >= packCount && h.Stored >= packBytes:
		blocks, covered = appendBlocks(nil, text[:last.Size]), last.Size
		// If this fails the versions stay loose, which must not stop a commit.
		_ = s.packVersions(h.Versions, text[:last.Size], blocks)
		h = history{}
	default:
		if blocks = s.readBlocks(last, h, len(text)-last.Size); blocks != nil {
			covered = last.Size
		}
	}
	blocks = appendBlocks(blocks, text[covered:])
	header := blobHeader(len(text))
	object := [][]byte{appendBlocks(zlibHeader(), header), blocks, zlibTrailer(header, text)}
	if err := s.writeLoose(id(), object); err != nil {
		return "", err
	}
	h.Versions = slices.Compact(append(h.Versions, version{id(), len(text)}))
	h.Stored, h.Blocks, h.Sum = h.Stored+len(blocks), len(blocks), xxhash.Sum64(blocks)
	_ = memo.Write(memoFile, h) // without the cache, the next write is only slower
	return id(), nil
}

// lastVersion returns the last version in h, if text begins with it.
func (s Store) lastVersion(h history, text string) (last version, ok bool) {
	if len(h.Versions) == 0 {
		return version{}, false
	}
	last = h.Versions[len(h.Versions)-1]
	return last, last.Size <= len(text) && s.BlobID(text[:last.Size]) == last.ID
}

// readBlocks returns the compressed content of the last version in h, or nil if
// its loose object is no longer as WriteGrown wrote it. It leaves room for the
// blocks of added more bytes, so that appending them copies nothing.
func (s Store) readBlocks(last version, h history, added int) []byte {
	f, err := os.Open(s.loosePath(last.ID))
	if err != nil {
		return nil
	}
	defer f.Close()
	const blockHeader = 5
	blocks, start := bulk.Make[byte](h.Blocks + blockHeader + added)[:h.Blocks], len(appendBlocks(zlibHeader(), blobHeader(last.Size)))
	if _, err := f.ReadAt(blocks, int64(start)); err != nil || xxhash.Sum64(blocks) != h.Sum {
		return nil
	}
	return blocks
}

// packVersions moves the loose versions that a ref reaches to a new pack. Text is
// the last version, and blocks its compressed content.
func (s Store) packVersions(versions []version, text string, blocks []byte) error {
	reachable, err := s.ReachableLoose()
	if err != nil {
		return err
	}
	last := versions[len(versions)-1]
	versions = slices.DeleteFunc(slices.Clone(versions), func(v version) bool { return !slices.Contains(reachable, v.ID) })
	if len(versions) == 0 {
		return nil
	}
	p := new(builder)
	base := p.add(last.ID, slices.Concat(entryHeader(packedBlob, len(text)), zlibHeader(), blocks, zlibTrailer(text)))
	for _, v := range versions {
		if v != last {
			p.addDelta(v.ID, base, last.Size, v.Size, "")
		}
	}
	if _, err := s.writePack(p); err != nil {
		return err
	}
	for _, v := range versions {
		err = errors.Join(err, os.Remove(s.loosePath(v.ID)))
	}
	return err
}

func (s Store) loosePath(id string) string { return filepath.Join(s.Dir, id[:2], id[2:]) }

func (s Store) writeLoose(id string, parts [][]byte) error {
	temp, err := s.writeTemp(s.Dir, "tmp_obj_", parts)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	return s.AddLoose(temp, id)
}

// AddLoose moves a complete file into place as the loose object id.
func (s Store) AddLoose(file, id string) (err error) {
	path := s.loosePath(id)
	for range 3 { // git prune and git repack remove empty folders
		if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
			err = os.Rename(file, path)
		}
		// Some systems refuse to replace a read-only file, but then the object exists.
		if _, statErr := os.Stat(path); err == nil || statErr == nil {
			return nil
		}
	}
	return err
}
