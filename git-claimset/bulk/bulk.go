// Package bulk allocates and fills the few large buffers that hold a log. Filling
// fresh memory a small page at a time takes longer than hashing what goes into it.
package bulk

import (
	"errors"
	"io"
	"runtime"
	"sync"
	"unsafe"
)

const hugePage = 2 << 20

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
	_ = inShares(len(a), func(from, to int) error {
		copy(joined[from:to], a[from:to])
		return nil
	})
	copy(joined[len(a):], b)
	return Text(joined)
}

// ReadFull fills data from the start of a file.
func ReadFull(file io.ReaderAt, data []byte) error {
	return inShares(len(data), func(from, to int) error {
		_, err := file.ReadAt(data[from:to], int64(from))
		return err
	})
}

// inShares divides the filling of n bytes among the processors.
func inShares(n int, fill func(from, to int) error) error {
	errs := make([]error, min(runtime.GOMAXPROCS(0), n/hugePage+1))
	var filling sync.WaitGroup
	for i := range errs {
		filling.Go(func() { errs[i] = fill(n*i/len(errs), n*(i+1)/len(errs)) })
	}
	filling.Wait()
	return errors.Join(errs...)
}
