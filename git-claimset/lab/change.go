package lab

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"claimset/git-claimset/bulk"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// A Change is all that one write does to the folder. It is written to the
// journal first, and applying it twice is the same as applying it once, so the
// next command can complete it after a crash. Paths are relative to the lab.
type Change struct {
	Subject string       `json:"subject"`
	Moves   []event.Move `json:"moves,omitempty"`
	Writes  []Write      `json:"writes,omitempty"`
	// Outputs are the files of runs to commit with the change.
	Outputs []event.File `json:"outputs,omitempty"`
	// Unkept are the files of runs that are kept out of git.
	Unkept []string `json:"unkept,omitempty"`
	// Pins are code commits that must stay reachable from the record.
	Pins []string `json:"pins,omitempty"`
	// Opens is an attempt that the change announces, and Closes is the nonce of
	// one whose run it records.
	Opens  *record.Attempt `json:"opens,omitempty"`
	Closes string          `json:"closes,omitempty"`
	// Retires is a file of the lab's State to delete when the change is applied.
	Retires string `json:"retires,omitempty"`
	// Reported is set once the user has been told that the change is recorded,
	// although its commit failed.
	Reported bool `json:"reported,omitempty"`

	// Events are the events that the change appends. They are not journalled.
	Events []*event.Event
}

// A Write replaces a file, or adds to an append-only one.
type Write struct {
	Path   string `json:"path"`
	Append bool   `json:"append,omitempty"`
	Offset int    `json:"offset,omitempty"`
	Size   int    `json:"size"`
	Text   string // follows the JSON in the journal, unescaped
}

// Empty reports whether the change does nothing.
func (c *Change) Empty() bool { return len(c.Writes)+len(c.Moves)+len(c.Pins) == 0 && c.Opens == nil }

// IsPrivate reports whether a file of the lab must never be shared.
func IsPrivate(file string) bool { return strings.HasPrefix(file, record.PrivateDir+"/") }

// ApplyTo brings texts up to date with the change.
func (c *Change) ApplyTo(texts Texts) {
	for _, w := range c.Writes {
		if w.Append {
			texts[w.Path] = bulk.Concat(texts[w.Path], w.Text)
		}
	}
}

const journalDir = "journal"

func (l *Lab) journalPath(n int) string { return l.StatePath(journalDir, fmt.Sprintf("%06d", n)) }

func (l *Lab) writeJournal(n int, c *Change) error {
	parts := []string{string(canon.Marshal(c)) + "\n"}
	for _, w := range c.Writes {
		parts = append(parts, w.Text)
	}
	return ReplaceDurably(l.journalPath(n), parts...)
}

// Uncommitted returns the changes that were begun and are not yet committed.
func (l *Lab) Uncommitted() ([]*Change, error) {
	var changes []*Change
	for {
		data, err := os.ReadFile(l.journalPath(len(changes)))
		if errors.Is(err, fs.ErrNotExist) {
			return changes, nil
		} else if err != nil {
			return nil, err
		}
		head, rest, _ := strings.Cut(string(data), "\n")
		c := new(Change)
		err = canon.Read([]byte(head), c)
		for i, w := range c.Writes {
			if w.Size > len(rest) {
				err = io.ErrUnexpectedEOF
				break
			}
			c.Writes[i].Text, rest = rest[:w.Size], rest[w.Size:]
		}
		if err != nil {
			return nil, fmt.Errorf("the journal %s is damaged: %w", l.journalPath(len(changes)), err)
		}
		changes = append(changes, c)
	}
}

// clearJournal atomically deletes the journal, which holds n changes.
func (l *Lab) clearJournal(n int) error {
	if n == 1 {
		return os.Remove(l.journalPath(0))
	}
	done := l.StatePath(journalDir + "-" + Nonce())
	return errors.Join(Rename(l.StatePath(journalDir), done), os.RemoveAll(done))
}

func (l *Lab) apply(c *Change) error {
	for _, m := range c.Moves {
		if err := Rename(l.Path(m.From), l.Path(m.To)); err != nil {
			return err
		}
	}
	// Files go first, so that no reader finds an event without them.
	for _, w := range c.Writes {
		if IsPrivate(w.Path) {
			if _, err := l.PrivatePath(""); err != nil {
				return err
			}
		}
		if !w.Append {
			if err := ReplaceDurably(l.Path(w.Path), w.Text); err != nil {
				return err
			}
		}
	}
	for _, w := range c.Writes {
		if w.Append {
			if err := l.appendOnce(w); err != nil {
				return err
			}
		}
	}
	if c.Retires != "" {
		return os.RemoveAll(l.StatePath(c.Retires))
	}
	return nil
}

// appendOnce appends the part of w that the file does not hold yet.
func (l *Lab) appendOnce(w Write) error {
	written, size, err := readAt(l.Path(w.Path), int64(w.Offset), len(w.Text))
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case size < int64(w.Offset) || !strings.HasPrefix(w.Text, written):
		return editedByHand(w.Path)
	case err == nil && written == w.Text:
		return nil
	}
	return AppendTo(l.Path(w.Path), w.Text[len(written):])
}

// readAt returns up to n bytes of a file from offset on, and the file's size.
func readAt(path string, offset int64, n int) (text string, size int64, err error) {
	f, err := os.Open(path)
	if err != nil {
		return "", 0, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", 0, err
	}
	data, err := io.ReadAll(io.NewSectionReader(f, offset, int64(n)))
	return string(data), info.Size(), err
}

func editedByHand(file string) *rules.Violation {
	return rules.Refuse(rules.L1, "%s was changed by something other than this tool, and such a change is never committed", file).
		Try("git claimset doctor shows the difference; git claimset doctor --fix restores the file and keeps a copy")
}
