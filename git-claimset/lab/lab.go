// Package lab keeps a record in its folder: reading it, the lock (§4.4), and
// writing so that a crash at any point loses nothing that was reported.
//
// A write travels one way: lock, load, check, journal, append, commit, unlock,
// publish. What committing and publishing mean is up to the lab's Keeper.
package lab

import (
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

	// DryRun makes writes check everything and store nothing.
	DryRun bool
	// AllowSecrets lets text that looks like a credential into the record.
	AllowSecrets bool
	// Tell receives what the user should know that is no result.
	Tell func(Notice)

	token    string // what this process wrote in the lock
	written  *Tx    // the last change that it stored
	replayed bool   // whether that was then put on top of another clone's
}

// A Notice is a remark for the user.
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

// A Keeper is wherever a record is kept beyond its folder. Resume, Altered and
// Commit are called with the lock held, Publish, Refresh and Rejoin without it.
type Keeper interface {
	// Anchors reports whether a plan must be anchored before it is run.
	Anchors() bool
	// Receipts returns receipts that the folder, which holds these, lacks.
	Receipts(held []record.Receipt) []record.Receipt
	// Made reports whether a receipt is of something that was indeed published.
	Made(r record.Receipt) bool
	// Attempts returns the attempts that were announced and not yet closed.
	Attempts() ([]record.Attempt, error)

	// Resume finishes whatever the keeper was doing when it was killed.
	Resume() error
	// Altered compares append-only files with the copies kept. It returns the
	// kept text of each that differs, and whether those copies are known to be
	// this tool's own work.
	Altered(texts Texts) (kept Texts, trusted bool, err error)
	// Commit keeps changes that have been made to the folder, whose append-only
	// files now read as texts. Committing the same changes again does nothing.
	Commit(changes []*Change, texts Texts) error

	// Publish puts what is committed beyond the writer's reach. To do so it may
	// replay changes on a newer head, and reports their fate with Lab.RecordFates.
	Publish(c *Change) error
	// Refresh takes in what others have published, and reports whether there
	// was any.
	Refresh() bool
	// Rejoin publishes what was written offline, if it can. It refuses if others
	// can be reached but nothing can be published until the user steps in.
	Rejoin() error
}

// Folder is the Keeper of a lab that is only a folder.
type Folder struct{}

// Anchors implements Keeper.
func (Folder) Anchors() bool { return false }

// Receipts implements Keeper.
func (Folder) Receipts([]record.Receipt) []record.Receipt { return nil }

// Made implements Keeper.
func (Folder) Made(record.Receipt) bool { return false }

// Attempts implements Keeper.
func (Folder) Attempts() ([]record.Attempt, error) { return nil, nil }

// Resume implements Keeper.
func (Folder) Resume() error { return nil }

// Altered implements Keeper.
func (Folder) Altered(Texts) (Texts, bool, error) { return nil, false, nil }

// Commit implements Keeper.
func (Folder) Commit([]*Change, Texts) error { return nil }

// Publish implements Keeper.
func (Folder) Publish(*Change) error { return nil }

// Refresh implements Keeper.
func (Folder) Refresh() bool { return false }

// Rejoin implements Keeper.
func (Folder) Rejoin() error { return nil }

// LocalDir is where a lab that is only a folder keeps its State.
const LocalDir = ".local"

// At returns the lab that is the plain folder dir.
func At(dir string) *Lab {
	return &Lab{Dir: dir, State: filepath.Join(dir, LocalDir), Keeper: Folder{}}
}

// Path returns the place on disk of a file of the lab.
func (l *Lab) Path(file string) string { return filepath.Join(l.Dir, filepath.FromSlash(file)) }

// StatePath returns the place on disk of a file of the lab's State.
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
