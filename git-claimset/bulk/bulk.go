// Package bulk allocates the few large buffers that hold a log. Filling fresh
// memory a small page at a time takes longer than hashing what goes into it.
package bulk

import "unsafe"

// Make is make([]T, n) for a slice that may run to many megabytes.
func Make[T any](n int) []T {
	s := make([]T, n)
	if n > 0 {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), uintptr(n)*unsafe.Sizeof(s[0])))
	}
	return s
}

// Text returns data as a string without copying it. Data must not change again.
func Text(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// Bytes lends a text to code that only reads it.
func Bytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// Concat is a + b.
func Concat(a, b string) string {
	joined := Make[byte](len(a) + len(b))
	copy(joined[copy(joined, a):], b)
	return Text(joined)
}
