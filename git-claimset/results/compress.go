package results

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"claimset/git-claimset/event"
)

// compressAbove is the size in bytes of the largest output that is left as it is.
const compressAbove = 1 << 20

var textExtensions = []string{".csv", ".tsv", ".txt", ".log", ".out", ".json", ".jsonl", ".ndjson", ".md", ".xml", ".yaml", ".yml", ".dat", ".tex"}

// ErrTooLarge is the error for content that exceeds MaxFileSize.
var ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MB", MaxFileSize>>20)

// Compressible reports whether an output of this name and size is kept compressed.
func Compressible(name string, size int64) bool {
	return size > compressAbove && slices.Contains(textExtensions, strings.ToLower(path.Ext(name)))
}

// Compress writes to w the gzip form of what fill writes. Its header has no name
// and no time, so equal content gives equal bytes.
func Compress(w io.Writer, fill func(io.Writer) error) error {
	z := gzip.NewWriter(w)
	return errors.Join(fill(z), z.Close())
}

// Expand decompresses data if the output's name ends in event.Compressed, and
// otherwise returns it unchanged.
func Expand(name string, data []byte) ([]byte, error) {
	if !strings.HasSuffix(name, event.Compressed) {
		return data, nil
	}
	// Measure first, so that no memory is allocated for content that is too large.
	size, err := inflate(io.Discard, data)
	if err != nil {
		return nil, fmt.Errorf("it cannot be decompressed: %w", err)
	} else if size > MaxFileSize {
		return nil, ErrTooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = inflate(content, data)
	return content.Bytes(), err
}

func inflate(w io.Writer, data []byte) (int64, error) {
	z, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return 0, err
	}
	return io.Copy(w, io.LimitReader(z, MaxFileSize+1))
}
