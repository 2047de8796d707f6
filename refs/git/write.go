package git

import (
	"bufio"
	"compress/zlib"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strings"

	"claimset/refs/internal/pack"
)

func (r *Repo) newHash() hash.Hash {
	if r.sha256 {
		return sha256.New()
	}
	return sha1.New()
}

func (r *Repo) store() pack.Store {
	return pack.Store{Dir: filepath.Join(r.CommonDir, "objects"), NewHash: r.newHash, ReachableLoose: r.reachableLoose}
}

func (r *Repo) reachableLoose() ([]string, error) {
	return r.command("rev-list", "--objects", "--no-object-names", "--unpacked", "--missing=allow-any", "--branches").Lines()
}

func header(kind string, size int64) string { return fmt.Sprintf("%s %d\x00", kind, size) }

// BlobID returns the name that a file with this content has. It may be called
// from several goroutines.
func (r *Repo) BlobID(content string) OID {
	return OID(r.store().BlobID(content))
}

// WriteBlob stores exactly these bytes, through no filter.
func (r *Repo) WriteBlob(content io.Reader, size int64) (OID, error) {
	return r.writeObject("blob", content, size)
}

// WriteText is WriteBlob for content in memory.
func (r *Repo) WriteText(content string) (OID, error) {
	return r.WriteBlob(strings.NewReader(content), int64(len(content)))
}

// WriteGrown is WriteText for an append-only file whose previous version is the
// first oldSize bytes of text. It stores a large file without compressing all of
// it again, and uses memoFile as a cache.
func (r *Repo) WriteGrown(text string, oldSize int, memoFile string) (OID, error) {
	if !pack.Suits(oldSize, len(text)) || r.Enabled("core.sharedrepository") {
		return r.WriteText(text)
	}
	id, err := r.store().WriteGrown(text, memoFile)
	if err == nil {
		r.grown = &pack.Growth{ID: id, Text: text, OldSize: oldSize}
	}
	return OID(id), err
}

// offerDelta gives a git push the delta for the file that WriteGrown stored last. The
// caller calls remove after the push. If this fails, git finds the delta itself.
func (r *Repo) offerDelta(push *command) (remove func()) {
	dir, err := r.store().WriteDelta(*r.grown)
	if r.grown = nil; err == nil && !strings.ContainsRune(dir, os.PathListSeparator) {
		push.Env = append(push.Env, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+dir)
	}
	return func() { _ = os.RemoveAll(dir) } // or git gc does
}

// NewBatch returns a writer of many small blobs, or nil if git must set the
// permissions of objects. Once a ref reaches the blobs, call ReleaseBatches.
func (r *Repo) NewBatch(owner string) *pack.Batch {
	if r.Enabled("core.sharedrepository") {
		return nil
	}
	return r.store().NewBatch(owner)
}

// ReleaseBatches ends the protection of an owner's blobs from git repack.
func (r *Repo) ReleaseBatches(owner string) error { return r.store().Release(owner) }

var errChanged = errors.New("a file changed while it was being stored")

// writeObject writes a loose object, which saves a process for each.
func (r *Repo) writeObject(kind string, content io.Reader, size int64) (id OID, err error) {
	if r.Enabled("core.sharedrepository") { // let git set the permissions
		cmd := r.command("hash-object", "-w", "--no-filters", "--stdin", "-t", kind).WithConfig(fsyncConfig)
		counted := &io.LimitedReader{R: content, N: size + 1}
		cmd.Stdin = counted
		text, err := cmd.Text()
		if err == nil && counted.N != 1 {
			return "", errChanged
		}
		return OID(text), err
	}
	objects := r.store().Dir
	f, err := os.CreateTemp(objects, "tmp_obj_") // a name that git gc clears away
	if err != nil {
		return "", err
	}
	defer os.Remove(f.Name())
	h, buffered := r.newHash(), bufio.NewWriterSize(f, 1<<16)
	if r.deflater == nil {
		r.deflater, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is valid
	}
	r.deflater.Reset(buffered)
	head := header(kind, size)
	n, err := io.Copy(io.MultiWriter(h, r.deflater), io.MultiReader(strings.NewReader(head), content))
	if err == nil && n != int64(len(head))+size {
		err = errChanged
	}
	if err = errors.Join(err, r.deflater.Close(), buffered.Flush(), f.Sync(), f.Close(), os.Chmod(f.Name(), 0o444)); err != nil {
		return "", err
	}
	id = OID(hex.EncodeToString(h.Sum(nil)))
	return id, r.store().AddLoose(f.Name(), string(id))
}
