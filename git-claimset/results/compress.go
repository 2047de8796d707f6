package results

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/limit"
)

// compressAbove is the size in bytes of the largest output that is left as it is.
const compressAbove = 1 << 20

var textExtensions = []string{".csv", ".tsv", ".txt", ".log", ".out", ".json", ".jsonl", ".ndjson", ".md", ".xml", ".yaml", ".yml", ".dat", ".tex"}

// ErrTooLarge is the error for content that exceeds MaxFileSize. It also matches
// the error for a compressed file that expands too much for its size.
var ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MB", MaxFileSize>>20)

// Compressible reports whether an output of this name and size is kept compressed.
func Compressible(name string, size int64) bool {
	return size > compressAbove && slices.Contains(textExtensions, strings.ToLower(path.Ext(name)))
}

// Compress writes to w the gzip form of what fill writes. Its header has no name
// and no time, so equal content gives equal bytes.
//
// Expand accepts the result for any content up to MaxFileSize: content that
// compresses better than Expand allows is padded with empty blocks.
func Compress(w io.Writer, fill func(io.Writer) error) error {
	buffered := bufio.NewWriter(w)
	packed := &countingWriter{w: buffered}
	z := gzip.NewWriter(packed)
	content := &countingWriter{w: z}
	err := fill(content)
	for err == nil && content.n <= MaxFileSize && content.n > int64(limit.For(int(packed.n))) {
		err = z.Flush() // each call writes an empty block
	}
	return errors.Join(err, z.Close(), buffered.Flush())
}

type countingWriter struct {
	w io.Writer
	n int64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	n, err := c.w.Write(p)
	c.n += int64(n)
	return n, err
}

// Expand decompresses data if the output's name ends in event.Compressed, and
// otherwise returns it unchanged. The content may be 64 MB, or 64 times the
// size of data if that is more, but never more than MaxFileSize.
func Expand(name string, data []byte) ([]byte, error) {
	if !strings.HasSuffix(name, event.Compressed) {
		return data, nil
	}
	// Measure first, so that no memory is allocated for content that is too large.
	allowed := limit.For(len(data))
	size, err := inflate(io.Discard, data, allowed)
	if err != nil {
		return nil, fmt.Errorf("it cannot be decompressed: %w", err)
	}
	if err := allowed.Check(size, "it is decompressed"); err != nil {
		return nil, expansionError{err}
	}
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = inflate(content, data, allowed)
	return content.Bytes(), err
}

type expansionError struct{ error }

func (expansionError) Is(target error) bool { return target == ErrTooLarge }

// inflate decompresses data to w, and stops one byte past the limit.
func inflate(w io.Writer, data []byte, allowed limit.Expansion) (int64, error) {
	z, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return 0, err
	}
	return io.Copy(w, io.LimitReader(z, int64(allowed)+1))
}
