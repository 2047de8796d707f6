package lab_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/lab"
)

// The clock of a synctest bubble stands in the past, so no file is old enough
// to cache, however slowly the test runs.
func TestHashesOfFreshFilesAreNotRemembered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, file := &lab.Lab{State: t.TempDir()}, filepath.Join(t.TempDir(), "data")
		write := func(b byte, at time.Time) canon.Hash {
			data := bytes.Repeat([]byte{b}, 1<<20)
			if err := errors.Join(os.WriteFile(file, data, 0o666), os.Chtimes(file, at, at)); err != nil {
				t.Fatal(err)
			}
			return canon.Sum(data)
		}
		want := func(when string, hash canon.Hash) {
			if got := l.Hashes().Of(file); got != hash {
				t.Errorf("%s: got %q, want %q", when, got, hash)
			}
			if _, err := os.Stat(l.StatePath(lab.CacheDir)); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s: the hash was remembered", when)
			}
		}
		long, soon := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
		want("absent", "")
		want("new", write('a', long))
		want("with the same size and time", write('b', long))
		want("with another time", write('b', long.Add(time.Minute)))
		want("too recent to remember", write('c', soon))
		want("changed within its time", write('d', soon))
	})
}
