package lab

import "claimset/git-claimset/record"

// A Keeper stores a record outside its folder, as a study branch does. To
// implement only one half of it, embed Folder for the other.
type Keeper interface {
	Committer
	Remote
}

// A Committer keeps the local history of a record. Resume, Altered and Commit
// are called with the lab's lock held.
type Committer interface {
	// Resume finishes any operation of its own that a crash interrupted.
	Resume() error
	// Altered compares the append-only files with their committed copies. It
	// returns the committed text of each file that differs, and whether those
	// copies are known to have been written by this tool.
	Altered(texts Texts) (kept Texts, trusted bool, err error)
	// Commit commits changes that have been applied to the folder, whose
	// append-only files now hold texts. Committing them again does nothing.
	Commit(changes []*Change, texts Texts) error
	// Attempts returns the attempts that were announced and are not closed yet.
	Attempts() ([]record.Attempt, error)
}

// A Remote exchanges commits with a server where the writer cannot change them.
// Publish, Refresh and Rejoin are called without the lab's lock.
type Remote interface {
	// Anchors reports whether a plan must be pushed before it is run.
	Anchors() bool
	// Receipts returns the receipts of pushes that are not among held.
	Receipts(held []record.Receipt) []record.Receipt
	// Made reports whether the push that a receipt describes really happened.
	Made(r record.Receipt) bool

	// Publish pushes what is committed. If another clone pushed first, it may
	// replay the local changes on top and call Lab.SaveReplayResults.
	Publish(c *Change) error
	// Refresh fetches what other clones have pushed, and reports whether
	// anything changed.
	Refresh() bool
	// Rejoin pushes what was written offline. It fails only if the server can be
	// reached and the user must act before anything can be pushed.
	Rejoin() error
}

// Folder is the Keeper of a lab that is only a folder: it neither commits nor pushes.
type Folder struct{}

// Resume implements Committer.
func (Folder) Resume() error { return nil }

// Altered implements Committer.
func (Folder) Altered(Texts) (Texts, bool, error) { return nil, false, nil }

// Commit implements Committer.
func (Folder) Commit([]*Change, Texts) error { return nil }

// Attempts implements Committer.
func (Folder) Attempts() ([]record.Attempt, error) { return nil, nil }

// Anchors implements Remote.
func (Folder) Anchors() bool { return false }

// Receipts implements Remote.
func (Folder) Receipts([]record.Receipt) []record.Receipt { return nil }

// Made implements Remote.
func (Folder) Made(record.Receipt) bool { return false }

// Publish implements Remote.
func (Folder) Publish(*Change) error { return nil }

// Refresh implements Remote.
func (Folder) Refresh() bool { return false }

// Rejoin implements Remote.
func (Folder) Rejoin() error { return nil }
