// Package limit bounds what a file may expand to while it is read.
//
// A limit on a file's size is not enough. Compression, YAML aliases, a long key
// above many values and a long label in a wide row all let a small file stand
// for gigabytes. Readers measure that before they allocate it.
package limit

import "fmt"

const (
	// Ratio is how many times its own size a file may expand to.
	Ratio = 64
	// Floor is the number of bytes that any file may expand to, however small it is.
	Floor = 64 << 20
	// Ceiling is the number of bytes that no file may exceed.
	Ceiling = 512 << 20
)

// An Expansion is the number of bytes that one file may expand to.
type Expansion int64

// For returns the limit for a file of this size.
func For(size int) Expansion { return Expansion(min(max(Ratio*int64(size), Floor), Ceiling)) }

// Check returns an *Error if size is over the limit. The cause completes the
// sentence "it exceeds the limit when".
func (e Expansion) Check(size int64, cause string) error {
	if size > int64(e) {
		return &Error{e, cause}
	}
	return nil
}

// An Error reports a file that expands to more than its limit.
type Error struct {
	Limit Expansion
	Cause string
}

func (e *Error) Error() string {
	return fmt.Sprintf("it exceeds the limit of %d MB for a file of its size when %s", e.Limit>>20, e.Cause)
}

// CSVFields returns the number of fields in CSV text, and the number in its
// widest record. encoding/csv needs some 50 bytes for each field of a record,
// so a long line of separators must be refused before it gets there.
func CSVFields(text string, separator byte) (total, widest int) {
	width, quoted := 1, false
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == separator:
			width++
		case c == '\n':
			total, widest, width = total+width, max(widest, width), 1
		}
	}
	return total + width, max(widest, width)
}
