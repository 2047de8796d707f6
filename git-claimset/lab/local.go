package lab

import (
	"os"
	"path/filepath"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/record"
)

// This file handles what stays in one checkout: private files and local state.

// PrivatePath returns the path of a file under lab/private. Unless the lab is
// read-only, it first makes sure that git ignores that folder.
func (l *Lab) PrivatePath(file string) (string, error) {
	path := l.Path(record.PrivateDir + "/" + file)
	if l.ReadOnly {
		return path, nil
	}
	return path, ignoreAll(l.Path(record.PrivateDir))
}

func ignoreAll(dir string) error {
	file := filepath.Join(dir, ".gitignore")
	if _, err := os.Stat(file); err == nil {
		return nil
	}
	return Replace(file, []byte("*\n"))
}

// Aside returns an unused path, ignored by git, for saving a file that cannot be
// part of the record. It creates the parent folder.
func (l *Lab) Aside(name string) (string, error) {
	if l.ReadOnly {
		return "", ErrReadOnly
	}
	path, err := l.PrivatePath("set-aside/" + time.Now().UTC().Format("20060102-150405") + "-" + Nonce()[:4] + "/" + name)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	return path, err
}

// ReadState is ReadJSON for a file of the lab's State.
func ReadState[T any](l *Lab, file string) (T, error) { return ReadJSON[T](os.DirFS(l.State), file) }

// WriteState replaces a file of the lab's State.
func (l *Lab) WriteState(file string, value any) error {
	if l.ReadOnly {
		return ErrReadOnly
	}
	return Replace(l.StatePath(file), canon.Marshal(value).Indented(1))
}
