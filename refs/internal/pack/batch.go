package pack

import (
	"bytes"
	"compress/zlib"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"claimset/git-claimset/bulk"
)

// batchBytes bounds a batch's pack, which is assembled in memory.
const batchBytes = 32 << 20

// A Batch stores many small blobs in one pack, which is flushed to disk once, where
// each loose object would be.
//
// No ref reaches the blobs yet, so git repack would delete them. As git fetch does,
// a batch prevents that with a .keep file, which stays until Release is called.
type Batch struct {
	store    Store
	owner    string
	pack     builder
	added    map[string]bool
	deflater *zlib.Writer
}

// NewBatch returns a batch whose .keep files hold the text owner. Only one process
// at a time may write as that owner.
func (s Store) NewBatch(owner string) *Batch {
	deflater, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is valid
	return &Batch{store: s, owner: owner, added: map[string]bool{}, deflater: deflater}
}

// Add returns the name of a blob, which git can read after Flush.
func (b *Batch) Add(content string) (string, error) {
	id := b.store.BlobID(content)
	if b.added[id] {
		return id, nil
	}
	entry := bytes.NewBuffer(entryHeader(packedBlob, len(content)))
	b.deflater.Reset(entry)
	if _, err := b.deflater.Write(bulk.Bytes(content)); err != nil {
		return "", err
	}
	if err := b.deflater.Close(); err != nil {
		return "", err
	}
	b.added[id] = true
	if b.pack.add(id, entry.Bytes()); b.pack.size < batchBytes {
		return id, nil
	}
	return id, b.Flush()
}

// Flush writes the blobs that were added.
func (b *Batch) Flush() error {
	if len(b.pack.entries) == 0 {
		return nil
	}
	b.pack.keptFor = b.owner
	_, err := b.store.writePack(&b.pack)
	b.pack = builder{}
	return err
}

// Release hands an owner's packs over to git's maintenance, with any that a killed
// process left. Call it once a ref reaches their blobs.
func (s Store) Release(owner string) error {
	dir := filepath.Join(s.Dir, "pack")
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if path := filepath.Join(dir, file.Name()); strings.HasSuffix(path, ".keep") {
			// A file that cannot be read is another program's.
			if text, readErr := os.ReadFile(path); readErr == nil && string(text) == owner {
				err = errors.Join(err, os.Remove(path))
			}
		}
	}
	return err
}

// keep protects a pack from git repack, unless someone already has.
func (s Store) keep(name, owner string) error {
	f, err := os.OpenFile(s.packPath(name, ".keep"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = f.WriteString(owner)
	return errors.Join(err, f.Close())
}
