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

// Bytes returns the bytes of text without copying them. They must not be modified.
func Bytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// Concat returns a + b, copying a in parallel.
func Concat(a, b string) string {
	joined := Make[byte](len(a) + len(b))
	inParallel(len(a), chunks(len(a)), func(_, from, to int) { copy(joined[from:to], a[from:to]) })
	copy(joined[len(a):], b)
	return Text(joined)
}

// ReadFull fills data from the start of a file.
func ReadFull(file io.ReaderAt, data []byte) error {
	errs := make([]error, chunks(len(data)))
	inParallel(len(data), len(errs), func(chunk, from, to int) { _, errs[chunk] = file.ReadAt(data[from:to], int64(from)) })
	return errors.Join(errs...)
}

// chunks returns how many goroutines should fill n bytes.
func chunks(n int) int { return min(runtime.GOMAXPROCS(0), n/hugePage+1) }

// inParallel divides n bytes into count chunks, and fills each in its own goroutine.
func inParallel(n, count int, fill func(chunk, from, to int)) {
	var wg sync.WaitGroup
	for i := range count {
		wg.Go(func() { fill(i, n*i/count, n*(i+1)/count) })
	}
	wg.Wait()
}
