package secret

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strings"
)

// chunkSize is roughly how much of a stream is held in memory.
const chunkSize = 256 << 10

// Pieces splits a stream of any size into chunks without cutting a credential in two,
// so that Find and Mask can be applied to each chunk.
func Pieces(r io.Reader) *bufio.Scanner {
	pieces := bufio.NewScanner(r)
	pieces.Buffer(nil, 2*chunkSize)
	pieces.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		n := len(data)
		switch {
		case n == 0 || !atEOF && n < chunkSize:
			return 0, nil, nil
		case !atEOF:
			n = safeCut(data)
		}
		return n, data[:n], nil
	})
	return pieces
}

// safeCut returns an offset near the end of data that is not inside a credential.
func safeCut(data []byte) int {
	tail := len(data) - maxLength
	// Private keys are the only credentials that contain white space.
	if i := bytes.LastIndex(data[tail:], []byte("-----BEGIN ")); i >= 0 {
		return tail + i
	}
	if i := bytes.LastIndexAny(data[tail:], "\r\n"); i >= 0 {
		return tail + i + 1
	}
	// Within a line, a name must stay with its value.
	rest := string(data[tail:])
	for at := len(rest) - 1; at >= len(rest)-maxNamed; at-- {
		if slices.ContainsFunc(lastWords, func(word string) bool { return strings.HasPrefix(rest[at:], word) }) {
			return tail + nameStart(rest, at)
		}
	}
	if i := bytes.LastIndexAny(data[tail:], " \t\"'<>\x00"); i >= 0 {
		return tail + i + 1
	}
	if i := bytes.LastIndexAny(data[tail:], ",;=&|"); i >= 0 {
		return tail + i + 1
	}
	return len(data)
}
