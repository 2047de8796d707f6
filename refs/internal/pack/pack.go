// Package pack writes git pack files, version 2, as gitformat-pack(5) describes
// them. It stores the versions of an append-only file as deltas, without the
// search for a delta that git would have to make.
package pack

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/bulk"
)

// A Store is the object database of a repository.
type Store struct {
	Dir     string           // .git/objects
	NewHash func() hash.Hash // the hash function that names objects
}

// BlobID returns the hexadecimal name of the blob with this content.
func (s Store) BlobID(content string) string {
	h := s.NewHash()
	fmt.Fprintf(h, "blob %d\x00", len(content))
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

// addDelta appends a blob that consists of the first keep bytes of the entry at
// baseOffset, followed by suffix.
func (p *builder) addDelta(id string, baseOffset, baseSize, keep int, suffix string) int {
	const longestCopy, longestInsert = 1<<24 - 1, 127
	delta := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(baseSize)), uint64(keep+len(suffix)))
	for at := 0; at < keep; at += longestCopy {
		n := min(keep-at, longestCopy)
		delta = append(binary.LittleEndian.AppendUint32(append(delta, 0xff), uint32(at)), byte(n), byte(n>>8), byte(n>>16))
	}
	for suffix != "" {
		n := min(len(suffix), longestInsert)
		delta, suffix = append(append(delta, byte(n)), suffix[:n]...), suffix[n:]
	}
	distance := packHeader + p.size - baseOffset
	back := []byte{byte(distance & 0x7f)}
	for distance >>= 7; distance > 0; distance >>= 7 {
		distance--
		back = slices.Insert(back, 0, 0x80|byte(distance&0x7f))
	}
	return p.add(id, deflate(append(entryHeader(packedDelta, len(delta)), back...), delta))
}

func entryHeader(kind byte, size int) []byte {
	header := []byte{kind<<4 | byte(size&0x0f)}
	if size >>= 4; size > 0 {
		header[0] |= 0x80
		header = binary.AppendUvarint(header, uint64(size))
	}
	return header
}

// deflate appends data to dst as a zlib stream. Short data is not compressed,
// since setting up a compressor takes longer than the rest of a commit.
func deflate(dst, data []byte) []byte {
	if n := uint16(len(data)); len(data) < 4<<10 {
		dst = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(append(dst, 0x78, 0x01, 0x01), n), ^n)
		return binary.BigEndian.AppendUint32(append(dst, data...), adler32.Checksum(data))
	}
	out := bytes.NewBuffer(dst)
	w, _ := zlib.NewWriterLevel(out, zlib.BestSpeed) // the level is valid, and a buffer takes all
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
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
	if _, err := os.Stat(s.packPath(name, ".idx")); err == nil {
		return name, nil
	}
	if err := os.Rename(temp, s.packPath(name, ".pack")); err != nil {
		return "", err
	}
	return name, os.Rename(index, s.packPath(name, ".idx")) // git finds a pack by its index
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
	dir := filepath.Dir(s.packPath("", ""))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", nil, err
	}
	f, err := os.CreateTemp(dir, "tmp_pack_") // a name that git gc clears away
	if err != nil {
		return "", nil, err
	}
	h := s.NewHash()
	w := bufio.NewWriter(io.MultiWriter(f, h))
	for _, part := range parts {
		_, _ = w.Write(part) // Flush reports the error
	}
	err = w.Flush()
	checksum = h.Sum(nil)
	_, sumErr := f.Write(checksum)
	if err = errors.Join(err, sumErr, f.Sync(), f.Close(), os.Chmod(f.Name(), 0o444)); err != nil {
		_ = os.Remove(f.Name())
	}
	return f.Name(), checksum, err
}
