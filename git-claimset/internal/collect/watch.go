package collect

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
)

// Options say how files are read.
type Options struct {
	// Labels are the columns that are conditions, even if they hold numbers.
	Labels []string
	// Appends says that the command adds rows to a table, and only those are its results.
	Appends bool
}

// A Watched is a file that a command is expected to write, as it was before the command.
type Watched struct {
	Path    string
	before  os.FileInfo // nil if the file did not exist
	content []byte
	err     error // from reading content
}

// Watch notes the state of a file. Call it before the command starts.
func Watch(path string) Watched {
	w := Watched{Path: path}
	if info, err := os.Stat(path); err == nil {
		w.before = info
		w.content, w.err = datafile.Load(path)
		// Rewriting the same bytes changes only the modification time, so wait
		// until the file system's clock has moved on.
		tick := 20 * time.Millisecond
		if info.ModTime().Nanosecond() == 0 {
			tick = 2 * time.Second
		}
		time.Sleep(min(tick, time.Until(info.ModTime().Add(tick))))
	}
	return w
}

// written returns the file's content, or an error if the command did not write it.
func (w Watched) written() ([]byte, error) {
	data, err := datafile.Load(w.Path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, errors.New("the command did not write it")
	} else if err != nil || w.before == nil {
		return data, err
	}
	after, err := os.Stat(w.Path)
	if err == nil && os.SameFile(w.before, after) && after.ModTime().Equal(w.before.ModTime()) && bytes.Equal(data, w.content) {
		err = errors.New("it was there before, and the command did not write it; git claimset import records earlier results")
	}
	return data, err
}

// oldLines counts the lines that a table had before, if it still begins with
// them. There is no way to tell whether they were kept or written again.
func (w Watched) oldLines(data []byte) int {
	if len(w.content) == 0 || !datafile.IsTable(w.Path) || !bytes.HasPrefix(data, w.content) {
		return 0
	}
	return 1 + bytes.Count(w.content[:len(w.content)-1], []byte("\n"))
}

// A Logger tells the user what was read.
type Logger interface {
	Print(lines ...string)
	Warn(warnings ...string)
}

// AddWatched copies a file that the command wrote into dir, and adds its numbers.
func (r *Results) AddWatched(w Watched, dir string, cell canon.Object, o Options, log Logger) error {
	data, err := w.written()
	if err != nil {
		return err
	}
	if err := SaveCopy(dir, w.Path, data); err != nil {
		return err
	}
	options := datafile.Options{Labels: o.Labels}
	switch old := w.oldLines(data); {
	case w.err != nil && o.Appends:
		return fmt.Errorf("it could not be read before the command, so its new rows are unknown: %w", w.err)
	case old > 0 && o.Appends:
		options.AfterLine = old
		log.Print(fmt.Sprintf("%q: only what follows line %d is the command's", w.Path, old))
	case old > 0 && len(data) > len(w.content):
		log.Warn(fmt.Sprintf("%q is as it was before the command up to line %d, and all of it gives results; if the command only adds rows, give --appends", w.Path, old))
	}
	numbers, err := datafile.Read(w.Path, data, options)
	if err == nil {
		log.Warn(r.AddFile(w.Path, numbers, cell)...)
	}
	return err
}
