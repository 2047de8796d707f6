package pack

import (
	"encoding/binary"
	"math"
	"os"
	"slices"
	"sync"

	"claimset/git-claimset/bulk"
)

// A Growth is a version of an append-only file, with the size of the version before it.
type Growth struct {
	ID, Text string
	OldSize  int
}

// WriteDelta makes a temporary object folder, whose one pack holds g as a delta against
// the version before. A git push that has the folder as an alternate sends that delta,
// and need not decompress and compare the two versions to find it.
//
// The remote must have the version before, or the push would send it uncompressed.
// Git's maintenance does not read the folder, and removes it if the caller does not.
func (s Store) WriteDelta(g Growth) (dir string, err error) {
	old := g.Text[:g.OldSize]
	oldID := sync.OnceValue(func() string { return s.BlobID(old) })
	go oldID()
	if dir, err = os.MkdirTemp(s.Dir, "tmp_objdir-claimset-"); err != nil {
		return "", err
	}
	// A delta's base must be in its pack. The remote has it, so it is not compressed.
	base := append(append(bulk.Make[byte](len(old) + len(old)/1000 + 64)[:0], entryHeader(packedBlob, len(old))...), zlibHeader()...)
	base = append(appendStored(base, old), zlibTrailer(old)...)
	p := new(builder)
	p.addDelta(g.ID, p.add(oldID(), base), len(old), len(old), g.Text[len(old):])
	_, err = Store{Dir: dir, NewHash: s.NewHash, temporary: true}.writePack(p)
	return dir, err
}

// addDelta appends, as a delta, the blob that is the first kept bytes of the entry at
// baseOffset, followed by added.
func (p *builder) addDelta(id string, baseOffset, baseSize, kept int, added string) {
	const longestCopy, longestInsert = 1<<24 - 1, math.MaxInt8
	delta := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(baseSize)), uint64(kept+len(added)))
	for at := 0; at < kept; at += longestCopy {
		n := min(kept-at, longestCopy)
		delta = append(binary.LittleEndian.AppendUint32(append(delta, 0xff), uint32(at)), byte(n), byte(n>>8), byte(n>>16))
	}
	for part := range slices.Chunk(bulk.Bytes(added), longestInsert) {
		delta = append(append(delta, byte(len(part))), part...)
	}
	distance := packHeader + p.size - baseOffset
	back := []byte{byte(distance & 0x7f)}
	for distance >>= 7; distance > 0; distance >>= 7 {
		distance--
		back = slices.Insert(back, 0, 0x80|byte(distance&0x7f))
	}
	p.add(id, slices.Concat(entryHeader(packedDelta, len(delta)), back, appendBlocks(zlibHeader(), string(delta)), zlibTrailer(string(delta))))
}
