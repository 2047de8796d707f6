package pack

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"hash/adler32"
	"math"
	"slices"

	"claimset/git-claimset/bulk"
)

// A zlib stream (RFC 1950) is a header, deflate blocks and a trailer. The blocks
// from separate calls of appendBlocks can be joined, since they end on a byte
// boundary and refer to nothing before them.

func zlibHeader() []byte { return []byte{0x78, 0x01} }

// zlibTrailer returns an empty final block, and the checksum of the content.
func zlibTrailer(content ...string) []byte {
	sum := adler32.New()
	for _, part := range content {
		sum.Write(bulk.Bytes(part))
	}
	return sum.Sum([]byte{0x01, 0x00, 0x00, 0xff, 0xff})
}

// appendBlocks appends text to dst as deflate blocks. Short text is not
// compressed, since setting up a compressor takes longer than the rest of a commit.
func appendBlocks(dst []byte, text string) []byte {
	if len(text) < 4<<10 {
		return appendStored(dst, text)
	}
	out := bytes.NewBuffer(dst)
	w, _ := flate.NewWriter(out, flate.BestSpeed) // the level is valid, and a buffer takes all
	_, _ = w.Write(bulk.Bytes(text))
	_ = w.Flush()
	return out.Bytes()
}

// appendStored appends text to dst as deflate blocks that are not compressed.
func appendStored(dst []byte, text string) []byte {
	for part := range slices.Chunk(bulk.Bytes(text), math.MaxUint16) {
		n := uint16(len(part))
		dst = append(binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(append(dst, 0x00), n), ^n), part...)
	}
	return dst
}
