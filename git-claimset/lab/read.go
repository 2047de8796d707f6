package lab

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"claimset/git-claimset/bulk"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Texts holds the content of a lab's append-only files, by path.
type Texts map[string]string

// ReadText returns a file's content without copying it, since a log can be
// hundreds of megabytes.
func ReadText(lab fs.FS, file string) (string, error) {
	f, err := lab.Open(file)
	if err != nil {
		return "", err
	}
	defer f.Close()
	if held, inMemory := f.(interface{ Bytes() []byte }); inMemory {
		return bulk.Text(held.Bytes()), nil
	}
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	if onDisk, ok := f.(*os.File); ok && info.Mode().IsRegular() {
		text := bulk.Make[byte](int(info.Size()))
		if err := bulk.ReadFull(onDisk, text); !errors.Is(err, io.EOF) { // unless a torn end was cut off meanwhile
			return bulk.Text(text), err
		}
	}
	text, err := io.ReadAll(f)
	return bulk.Text(text), err
}

// ReadTexts reads the append-only files that a lab has.
func ReadTexts(lab fs.FS) (Texts, error) {
	// Receipts are read before logs, and other logs before the main log, so that
	// a writer at work meanwhile leaves nothing pointing beyond what was read.
	files := []string{record.ReceiptsPath}
	for _, dir := range record.LogDirs {
		entries, _ := fs.ReadDir(lab, dir)
		for _, entry := range entries {
			files = append(files, dir+"/"+entry.Name())
		}
	}
	texts := Texts{}
	for _, file := range append(files, record.MainLogPath, record.KeptOutPath) {
		if !record.AppendOnly(file) {
			continue
		}
		if text, err := ReadText(lab, file); err == nil {
			texts[file] = text
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return texts, nil
}

// Logs parses the logs and their receipts. Lines of a log that are not events
// are left to the caller; the error is about the receipts.
func (t Texts) Logs() (*record.Logs, error) {
	logs := &record.Logs{Main: new(record.Log)}
	for file, text := range t {
		name, isLog := record.LogName(file)
		if !isLog {
			continue
		}
		if log := record.ParseLog(name, text); name == "" {
			logs.Main = log
		} else {
			logs.AddLog(log)
		}
	}
	var err error
	if logs.Receipts, err = record.ParseLines[record.Receipt](t[record.ReceiptsPath]); err != nil {
		return logs, rules.Refuse("L14", "%s, %v", record.ReceiptsPath, err).Try("git claimset doctor")
	}
	return logs, nil
}

// Heads returns a receipt that has only the heads of the logs filled in.
func (t Texts) Heads() (r record.Receipt, err error) {
	for _, file := range slices.Sorted(maps.Keys(t)) {
		name, isLog := record.LogName(file)
		if !isLog {
			continue
		}
		switch last, err := event.Last(t[file]); {
		case err != nil:
			return r, fmt.Errorf("the last line of %s: %w", file, err)
		case last != nil && name == "":
			r.Head = record.HeadOf(last)
		case last != nil:
			r.Agents.Set(name, record.HeadOf(last))
		}
	}
	return r, nil
}

// Usable parses the logs, and refuses those that no command can work with.
func (t Texts) Usable() (*record.Logs, error) {
	logs, err := t.Logs()
	if err != nil {
		return nil, err
	}
	for _, log := range logs.All() {
		if len(log.Bad) > 0 {
			return nil, rules.Refuse("L2", "%s: %v", record.LogPath(log.Name), log.Bad[0]).Try("git claimset doctor")
		}
	}
	if v := rules.KnownVersion(logs.Main.Events); v != nil {
		return nil, v
	}
	return logs, nil
}

// Snapshot reads the append-only files as they stand between writes. It first
// completes a write that a killed command left half done.
func (l *Lab) Snapshot() (Texts, error) {
	texts, err := ReadTexts(l.FS())
	if err != nil || !l.interrupted() {
		return texts, err
	}
	err = l.Exclusive(func() error {
		settled, _, err := l.settle()
		if err == nil {
			texts = settled
		}
		return err
	})
	if errors.Is(err, fs.ErrPermission) || len(rules.Violations(err)) > 0 {
		return texts, nil // a reader reports what it finds
	}
	return texts, err
}

// Load returns the logs for reading, with every receipt that is known.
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

// Config is lab/config.json, which says where the record is anchored (§7.1).
type Config struct {
	Record *BranchConfig `json:"record,omitempty"`
	Anchor *AnchorConfig `json:"anchor,omitempty"`
}

// A BranchConfig describes a study branch. Its Remote is nil in desk mode.
type BranchConfig struct {
	Remote *string `json:"remote"`
	Branch string  `json:"branch"`
	Mode   string  `json:"mode,omitempty"`
}

// An AnchorConfig describes the anchor branch of a record without a study branch.
type AnchorConfig struct {
	Service record.Service `json:"service"`
	Remote  string         `json:"remote"`
	Branch  string         `json:"branch,omitempty"`
	Every   string         `json:"every"`
}

// Desk reports whether the record is kept on a branch that is never pushed.
func (c Config) Desk() bool { return c.Record != nil && c.Record.Remote == nil }

// Anchors reports whether the configuration asks for anchoring.
func (c Config) Anchors() bool {
	return c.Record != nil && !c.Desk() || c.Record == nil && c.Anchor != nil
}

// ReadConfig reads a lab's configuration; a lab may have none.
func ReadConfig(lab fs.FS) (Config, error) { return ReadJSON[Config](lab, record.ConfigPath) }

// ReadJSON reads a small JSON file. One that does not exist gives the zero T.
func ReadJSON[T any](dir fs.FS, file string) (T, error) {
	var value T
	data, err := fs.ReadFile(dir, file)
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	} else if err == nil {
		err = canon.Read(data, &value)
	}
	if err != nil {
		return value, fmt.Errorf("%s: %w", file, err)
	}
	return value, nil
}

// ReadState is ReadJSON for a file of the lab's State.
func ReadState[T any](l *Lab, file string) (T, error) { return ReadJSON[T](os.DirFS(l.State), file) }

// WriteState replaces a file of the lab's State.
func (l *Lab) WriteState(file string, value any) error {
	return Replace(l.StatePath(file), canon.Marshal(value).Indented(1))
}
