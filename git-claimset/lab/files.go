package lab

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
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/progress"
	"claimset/git-claimset/record"
)

// Nonce returns a name that nothing else has.
func Nonce() string {
	var random [16]byte
	_, _ = rand.Read(random[:]) // never fails
	return hex.EncodeToString(random[:])
}

// Host returns this machine's name, fit for use in a file name.
func Host() string {
	name, _ := os.Hostname()
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\: `, r) {
			return '-'
		}
		return r
	}, name)
}

// TempPrefix begins the names of files that Replace has not finished.
const TempPrefix = ".claimset-tmp-"

// Replace gives a file new content in one step, making its folder if need be.
func Replace(path string, data []byte) error { return replace(path, false, string(data)) }

// ReplaceDurably is Replace for a file that must survive a power cut.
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
	if err = writeAndClose(f, durable, parts...); err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}

func writeAndClose(f *os.File, durable bool, parts ...string) (err error) {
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
	return writeAndClose(f, true, text)
}

// Rename moves a file or folder, making the folder that it goes to. It does
// nothing if there is nothing to move, so that it can be repeated.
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

// PrivatePath returns the place on disk of a file under lab/private, after
// making sure that git ignores the folder.
func (l *Lab) PrivatePath(file string) (string, error) {
	return l.Path(record.PrivateDir + "/" + file), ignoreAll(l.Path(record.PrivateDir))
}

func ignoreAll(dir string) error {
	file := filepath.Join(dir, ".gitignore")
	if _, err := os.Stat(file); err == nil {
		return nil
	}
	return Replace(file, []byte("*\n"))
}

// Aside returns a new place, out of git, to keep what the record cannot hold.
func (l *Lab) Aside(name string) (string, error) {
	path, err := l.PrivatePath("set-aside/" + time.Now().UTC().Format("20060102-150405") + "-" + Nonce()[:4] + "/" + name)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	return path, err
}

// Litter lists the names of files that file browsers leave behind.
var Litter = []string{".DS_Store", "Thumbs.db", "desktop.ini"}

// IsLitter reports whether a file of this name was left by a file browser.
func IsLitter(name string) bool { return slices.Contains(Litter, name) }
