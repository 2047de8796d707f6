package secret

import (
	"bufio"
	"bytes"
	"io"
)

// pieceSize is about how much of a stream is held at once.
const pieceSize = 256 << 10

// Pieces reads a stream of any size in pieces that Find and Mask can judge one
// by one, because no credential is cut in two.
func Pieces(r io.Reader) *bufio.Scanner {
	pieces := bufio.NewScanner(r)
	pieces.Buffer(nil, 2*pieceSize)
	pieces.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		n := len(data)
		switch {
		case n == 0 || !atEOF && n < pieceSize:
			return 0, nil, nil
		case !atEOF:
			n = safeCut(data)
		}
		return n, data[:n], nil
	})
	return pieces
}

// safeCut returns a place near the end of data that is inside no credential.
func safeCut(data []byte) int {
	tail := len(data) - longest
	// Only a private key holds white space.
	if i := bytes.LastIndex(data[tail:], []byte("-----BEGIN ")); i >= 0 {
		return tail + i
	}
	if i := bytes.LastIndexAny(data[tail:], " \t\r\n\"'<>\x00"); i >= 0 {
		return tail + i + 1
	}
	if i := bytes.LastIndexAny(data[tail:], ",;=&|"); i >= 0 {
		return tail + i + 1
	}
	return len(data)
}
