// Package fsutil has the file operations that the record's packages share:
// atomic replacement, durable appends, repeatable renames and hashing.
package fsutil

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/progress"
)

// Nonce returns 128 random bits in hexadecimal, for use as a unique name.
func Nonce() string {
	var random [16]byte
	_, _ = rand.Read(random[:]) // never fails
	return hex.EncodeToString(random[:])
}

// Host returns this machine's name, fit for use in a file name.
func Host() string {
	name, _ := os.Hostname() // a machine without a name is called ""
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\: `, r) {
			return '-'
		}
		return r
	}, name)
}

// TempPrefix begins the names of Replace's temporary files.
const TempPrefix = ".claimset-tmp-"

// Replace writes a file atomically, creating its folder if necessary.
func Replace(path string, data []byte) error { return replace(path, false, string(data)) }

// ReplaceDurably is like Replace, but also syncs the file to disk.
func ReplaceDurably(path string, parts ...string) error { return replace(path, true, parts...) }

func replace(path string, durable bool, parts ...string) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	temp := filepath.Join(dir, TempPrefix+Nonce())
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = WriteAndClose(f, durable, parts...); err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		err = errors.Join(err, os.Remove(temp))
	}
	return err
}

// WriteAndClose writes parts to f and closes it, syncing it first if durable is set.
func WriteAndClose(f *os.File, durable bool, parts ...string) (err error) {
	for i := 0; i < len(parts) && err == nil; i++ {
		_, err = f.WriteString(parts[i])
	}
	if err == nil && durable {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// AppendTo adds text to the end of a file, which may have the operating
// system's append-only attribute.
func AppendTo(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	return WriteAndClose(f, true, text)
}

// Rename moves a file or folder, creating the parent of to if necessary. It does
// nothing if from does not exist, so it is safe to repeat.
func Rename(from, to string) error {
	if _, err := os.Lstat(from); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.Rename(from, to)
}

// HashFile returns the hash and size of a file.
func HashFile(dir fs.FS, file string) (canon.Hash, int64, error) {
	f, err := dir.Open(file)
	if err != nil {
		return "", 0, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", 0, err
	}
	task := progress.Start("hashing "+file, info.Size())
	defer task.End()
	return canon.SumReader(io.TeeReader(f, task))
}

// HashPath returns the hash of a file on disk.
func HashPath(path string) (canon.Hash, error) {
	hash, _, err := HashFile(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	return hash, err
}

// Litter lists the names of files that file browsers leave behind.
var Litter = []string{".DS_Store", "Thumbs.db", "desktop.ini"}

// IsLitter reports whether a file of this name was left by a file browser.
func IsLitter(name string) bool { return slices.Contains(Litter, name) }
