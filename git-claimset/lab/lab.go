// Package lab writes a record to its folder, in such a way that a crash at any
// point loses nothing that was reported to the user.
//
// Every write takes the same steps: lock (§4.4), load, check, journal, append,
// commit, unlock, push. The lab's Keeper does the committing and pushing.
package lab

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"claimset/git-claimset/record"
)

// A Lab is the folder of one record.
type Lab struct {
	Dir string
	// State is a folder for what belongs to this checkout alone and is never
	// shared: the journal, the runs in progress, who writes by default.
	State  string
	Keeper Keeper

	// ReadOnly keeps every method from writing anything, including lock files,
	// caches and the completion of an interrupted write. Methods that exist to
	// write return ErrReadOnly. A read-only Lab is safe for concurrent use if its
	// Keeper and Tell are.
	ReadOnly bool
	// WriteRefusal, if set, is why the record must not be changed in this folder.
	// Every write returns it.
	WriteRefusal error
	// DryRun makes writes check everything and store nothing.
	DryRun bool
	// AllowSecrets lets text that looks like a credential into the record.
	AllowSecrets bool
	// GitConfig returns one of the user's git settings, which say how to sign. It may be nil.
	GitConfig func(key string) string
	// KeyNames are further keys to sign with, in the forms that LoadKey takes.
	KeyNames []string
	// Tell receives notices for the user. It may be nil.
	Tell func(Notice)

	token    string // what this process wrote in the lock
	written  *Tx    // the last change that it stored
	replayed bool   // whether that change was then replayed on top of another clone's
}

// ErrReadOnly is returned by an attempt to write to a read-only lab.
var ErrReadOnly = errors.New("the lab was opened for reading only")

// A Notice is a message for the user that is not part of a command's result.
type Notice struct {
	Level Level
	Text  string
}

// A Level says how much a notice matters.
type Level int

// The levels of notices.
const (
	Info Level = iota
	Warning
	// Alert means that something was recorded, but is not yet safe.
	Alert
)

// Say gives the user a notice.
func (l *Lab) Say(level Level, format string, args ...any) {
	if l.Tell != nil {
		l.Tell(Notice{level, fmt.Sprintf(format, args...)})
	}
}

// LocalDir is where a lab that is only a folder keeps its State.
const LocalDir = ".local"

// At returns the lab that is the plain folder dir.
func At(dir string) *Lab {
	return &Lab{Dir: dir, State: filepath.Join(dir, LocalDir), Keeper: Folder{}}
}

// Path returns the path of a file of the lab.
func (l *Lab) Path(file string) string { return filepath.Join(l.Dir, filepath.FromSlash(file)) }

// StatePath returns the path of a file of the lab's State.
func (l *Lab) StatePath(names ...string) string {
	return filepath.Join(append([]string{l.State}, names...)...)
}

// FS returns the lab's files.
func (l *Lab) FS() fs.FS { return os.DirFS(l.Dir) }

// Exists reports whether dir holds a lab.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, record.MainLogPath))
	return err == nil
}
