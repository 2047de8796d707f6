package lab

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Load returns the lab's logs with all known receipts. The logs, and the records
// made from them, may be read by several goroutines at once.
func (l *Lab) Load() (*record.Logs, error) {
	texts, err := l.Snapshot()
	if err != nil {
		return nil, err
	}
	logs, err := texts.Usable()
	if err == nil {
		logs.Rows = RowsIn(l.FS())
		logs.Receipts = append(logs.Receipts, l.Keeper.Receipts(logs.Receipts)...)
	}
	return logs, err
}

// Snapshot reads the append-only files as they are between two writes. If a
// killed command left a write half done, Snapshot completes it: on disk, or only
// in the returned texts if the lab is read-only.
func (l *Lab) Snapshot() (Texts, error) {
	if l.ReadOnly {
		return l.readOnlySnapshot()
	}
	texts, err := ReadTexts(l.FS())
	if err != nil || !l.writeInProgress() {
		return texts, err
	}
	err = l.Exclusive(func() error {
		state, err := l.recoverPending()
		if err == nil {
			texts = state.texts
		}
		return err
	})
	// A damaged or unwritable lab can still be read. The next write reports the problem.
	if errors.Is(err, fs.ErrPermission) || len(rules.Violations(err)) > 0 {
		return texts, nil
	}
	return texts, err
}

// writeInProgress reports whether a write is running or was interrupted.
func (l *Lab) writeInProgress() bool {
	if _, err := os.Stat(l.holderPath()); err == nil {
		return true
	}
	changes := l.journalForReading()
	return len(changes) > 0 && !changes[len(changes)-1].Reported
}

// journalForReading is Uncommitted for readers, which a damaged journal must not stop.
func (l *Lab) journalForReading() []*Change {
	changes, err := l.Uncommitted()
	if err != nil {
		l.Say(Warning, "%v", err)
	}
	return changes
}

func (l *Lab) readOnlySnapshot() (texts Texts, err error) {
	err = l.Shared(func() error {
		if texts, err = ReadTexts(l.FS()); err != nil {
			return err
		}
		for _, c := range l.journalForReading() {
			c.completeIn(texts)
		}
		return nil
	})
	return texts, err
}

// completeIn adds to texts the rest of a change that was partly appended. A
// change appends only after its other files are in place, so one that has
// appended nothing is left out: its events might refer to missing files.
func (c *Change) completeIn(texts Texts) {
	begun := func(w Write) bool { return w.Append && len(texts[w.Path]) > w.Offset }
	if !slices.ContainsFunc(c.Writes, begun) {
		return
	}
	for _, w := range c.Writes {
		if text := texts[w.Path]; w.Append && len(text) >= w.Offset {
			if rest, matches := strings.CutPrefix(w.Text, text[w.Offset:]); matches {
				texts[w.Path] = text + rest
			}
		}
	}
}

// Unfinished returns the changes that are in the journal and that no running
// command is working on. The next write completes and commits them.
func (l *Lab) Unfinished() (changes []*Change, err error) {
	err = l.Shared(func() error {
		changes, err = l.Uncommitted()
		return err
	})
	return changes, err
}
