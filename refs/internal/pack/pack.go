// Package pack stores the versions of a large append-only file in git's object
// database, without compressing the whole file or searching for a delta at each
// commit. It also stores many small files at once. It writes loose objects, and
// packs as gitformat-pack(5) describes them.
package pack

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"claimset/git-claimset/bulk"
)

// A Store is the object database of a repository.
type Store struct {
	Dir     string           // .git/objects
	NewHash func() hash.Hash // the hash function that names objects
	// ReachableLoose lists the loose objects that a branch reaches.
	ReachableLoose func() ([]string, error)

	temporary bool // what is written need not survive a power cut
}

func blobHeader(size int) string { return fmt.Sprintf("blob %d\x00", size) }

// BlobID returns the hexadecimal name of the blob with this content.
func (s Store) BlobID(content string) string {
	h := s.NewHash()
	h.Write([]byte(blobHeader(len(content))))
	h.Write(bulk.Bytes(content))
	return hex.EncodeToString(h.Sum(nil))
}

const (
	packedBlob  = 3
	packedDelta = 6 // against an earlier entry of the same pack
	packHeader  = 12
)

// A builder assembles a pack in memory.
type builder struct {
	entries []packEntry
	size    int
	keptFor string // if it is set, the text of the pack's .keep file
}

type packEntry struct {
	id     string
	offset int
	data   []byte
}

// add appends an entry, and returns its offset.
func (p *builder) add(id string, data []byte) int {
	offset := packHeader + p.size
	p.entries, p.size = append(p.entries, packEntry{id, offset, data}), p.size+len(data)
	return offset
}

func entryHeader(kind byte, size int) []byte {
	header := []byte{kind<<4 | byte(size&0x0f)}
	if size >>= 4; size > 0 {
		header[0] |= 0x80
		header = binary.AppendUvarint(header, uint64(size))
	}
	return header
}

func (s Store) packPath(name, extension string) string {
	return filepath.Join(s.Dir, "pack", "pack-"+name+extension)
}

// writePack stores a pack with its index, and returns its name.
func (s Store) writePack(p *builder) (name string, err error) {
	parts := [][]byte{binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(p.entries)))}
	for _, e := range p.entries {
		parts = append(parts, e.data)
	}
	temp, checksum, err := s.writeWithChecksum(parts...)
	if err != nil {
		return "", err
	}
	defer os.Remove(temp)
	index, _, err := s.writeWithChecksum(p.index(), checksum)
	if err != nil {
		return "", err
	}
	defer os.Remove(index)
	name = hex.EncodeToString(checksum)
	if p.keptFor != "" {
		if err := s.keep(name, p.keptFor); err != nil {
			return "", err
		}
	}
	if _, err := os.Stat(s.packPath(name, ".idx")); err == nil {
		return name, nil
	}
	if err := os.Rename(temp, s.packPath(name, ".pack")); err != nil {
		return "", err
	}
	if err := os.Rename(index, s.packPath(name, ".idx")); err != nil { // git finds a pack by its index
		return "", err
	}
	return name, s.syncDir(filepath.Dir(index))
}

// index returns the pack's index file without its checksums. All offsets must fit
// in 31 bits.
func (p *builder) index() []byte {
	entries := slices.SortedFunc(slices.Values(p.entries), func(a, b packEntry) int { return strings.Compare(a.id, b.id) })
	var names, checksums, offsets []byte
	var upTo [256]uint32
	for _, e := range entries {
		raw, _ := hex.DecodeString(e.id)
		upTo[raw[0]]++
		names = append(names, raw...)
		checksums = binary.BigEndian.AppendUint32(checksums, crc32.ChecksumIEEE(e.data))
		offsets = binary.BigEndian.AppendUint32(offsets, uint32(e.offset))
	}
	index, total := []byte("\xfftOc\x00\x00\x00\x02"), uint32(0)
	for _, n := range upTo {
		total += n
		index = binary.BigEndian.AppendUint32(index, total)
	}
	return slices.Concat(index, names, checksums, offsets)
}

// writeWithChecksum writes parts to a temporary file, followed by their hash.
func (s Store) writeWithChecksum(parts ...[]byte) (path string, checksum []byte, err error) {
	h := s.NewHash()
	for _, part := range parts {
		h.Write(part)
	}
	checksum = h.Sum(nil)
	path, err = s.writeTemp(filepath.Join(s.Dir, "pack"), "tmp_pack_", append(parts, checksum))
	return path, checksum, err
}

// writeTemp writes a read-only file to disk. If the process dies, git gc removes
// the file, provided that prefix begins with tmp_.
func (s Store) writeTemp(dir, prefix string, parts [][]byte) (path string, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	f, err := os.CreateTemp(dir, prefix)
	if err != nil {
		return "", err
	}
	w := bufio.NewWriter(f)
	for _, part := range parts {
		_, _ = w.Write(part) // Flush reports the error
	}
	if err = w.Flush(); err == nil && !s.temporary {
		err = f.Sync()
	}
	if err := errors.Join(err, f.Close(), os.Chmod(f.Name(), 0o444)); err != nil {
		return "", errors.Join(err, os.Remove(f.Name()))
	}
	return f.Name(), nil
}

// syncDir makes the names in a folder survive a power cut.
func (s Store) syncDir(path string) error {
	if s.temporary || runtime.GOOS == "windows" { // which cannot sync a folder
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
