package canon

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"strings"
	"sync"
)

// A Hash is "sha256:" and 64 lower-case hexadecimal digits (§4.1).
type Hash string

const hashPrefix = "sha256:"

// EmptyHash is the hash of no bytes, where every main log's chain begins.
var EmptyHash = Sum(nil)

// Sum returns the hash of data.
func Sum(data []byte) Hash {
	digest := sha256.Sum256(data)
	return hashOf(digest[:])
}

// SumReader returns the hash and size of the content of r, in constant memory.
func SumReader(r io.Reader) (Hash, int64, error) {
	d := NewDigest()
	size, err := io.Copy(d, r)
	return d.Hash(), size, err
}

// A Digest hashes what is written to it.
type Digest struct{ state hash.Hash }

// NewDigest returns a Digest of no bytes.
func NewDigest() Digest { return Digest{sha256.New()} }

func (d Digest) Write(p []byte) (int, error) { return d.state.Write(p) }

// Hash returns the hash of all that was written.
func (d Digest) Hash() Hash { return hashOf(d.state.Sum(nil)) }

func hashOf(digest []byte) Hash {
	var buf [len(hashPrefix) + 2*sha256.Size]byte
	return Hash(hex.AppendEncode(append(buf[:0], hashPrefix...), digest))
}

// Hash returns the hash of v's canonical form.
func (v Value) Hash() Hash {
	digest := v.digest()
	return hashOf(digest[:])
}

// HasHash reports whether v.Hash() == h. It does not allocate, because it is
// called for every line of a log.
func (v Value) HasHash(h Hash) bool {
	digest := v.digest()
	var buf [2 * sha256.Size]byte
	digits, prefixed := strings.CutPrefix(string(h), hashPrefix)
	return prefixed && string(hex.AppendEncode(buf[:0], digest[:])) == digits
}

var scratch = sync.Pool{New: func() any { return new([]byte) }}

func (v Value) digest() [sha256.Size]byte {
	buf := scratch.Get().(*[]byte)
	defer scratch.Put(buf)
	*buf = canonical.append((*buf)[:0], v, 0)
	return sha256.Sum256(*buf)
}

// Hex returns the digits of h.
func (h Hash) Hex() string { return strings.TrimPrefix(string(h), hashPrefix) }

// Valid reports whether h has the form of a hash.
func (h Hash) Valid() bool {
	digits := h.Hex()
	return len(h) == len(hashPrefix)+64 && len(digits) == 64 && strings.Trim(digits, "0123456789abcdef") == ""
}

// Short returns the first 12 digits of a hash or a commit ID, for display.
func Short[S ~string](hash S) string {
	return fmt.Sprintf("%.12s", strings.TrimPrefix(string(hash), hashPrefix))
}
