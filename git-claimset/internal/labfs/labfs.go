// Package labfs reads the files of a lab through an fs.FS, so that the same code
// reads a folder and the tree of a commit. It never writes.
package labfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"claimset/git-claimset/bulk"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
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
		if err := bulk.ReadFull(onDisk, text); !errors.Is(err, io.EOF) { // EOF: the file was truncated after Stat
			return bulk.Text(text), err
		}
	}
	text, err := io.ReadAll(f)
	return bulk.Text(text), err
}

// ReadTexts reads the append-only files that a lab has.
func ReadTexts(lab fs.FS) (Texts, error) {
	// Receipts are read before logs, and other logs before the main log, so that
	// even with a concurrent writer no file refers to an event that was not read.
	files := []string{record.ReceiptsPath}
	for _, dir := range record.LogDirs {
		entries, err := readDir(lab, dir)
		if err != nil {
			return nil, err
		}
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

// readDir lists a folder, or returns nothing if there is no folder of that name.
func readDir(lab fs.FS, dir string) ([]fs.DirEntry, error) {
	info, err := fs.Stat(lab, dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil, nil
	}
	return fs.ReadDir(lab, dir)
}

// Logs parses the logs and their receipts. Lines that are not events are returned
// in Log.Bad, so an error means that the receipts are invalid.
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
	logs.KeptOut = t[record.KeptOutPath]
	var err error
	if logs.Receipts, err = record.ParseLines[record.Receipt](t[record.ReceiptsPath]); err != nil {
		return logs, rules.Refuse(rules.L14, "%s, %v", record.ReceiptsPath, err).Try("git claimset doctor")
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

// Usable is like Logs, but fails if a log has an invalid line or was written under
// an unknown version of the specification.
func (t Texts) Usable() (*record.Logs, error) {
	logs, err := t.Logs()
	if err != nil {
		return nil, err
	}
	for _, log := range logs.All() {
		if len(log.Bad) > 0 {
			return nil, rules.Refuse(rules.L2, "%s: %v", record.LogPath(log.Name), log.Bad[0]).Try("git claimset doctor")
		}
	}
	if v := rules.KnownVersion(logs.Main.Events); v != nil {
		return nil, v
	}
	return logs, nil
}

// RowsIn returns a reader for the results that runs keep in a lab's files.
func RowsIn(files fs.FS) record.RowReader {
	return func(id event.ID, run *event.Run) ([]event.Observation, error) {
		return results.ReadRows(files, record.RunDir(id), run)
	}
}
