package collect

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/prose"
)

// Options say how files are read.
type Options struct {
	// Labels are the columns that are conditions, even if they hold numbers.
	Labels []string
	// Appends says that the command adds rows to a table, and only those are its results.
	Appends bool
	// Measures, Header and Encoding are as in datafile.Options.
	Measures         []string
	Header, Encoding string
	// Match, if set, finds numbers in what a command prints, or in the files of an import.
	Match *datafile.Matcher
}

// ForFile returns the options that datafile needs.
func (o Options) ForFile() datafile.Options {
	return datafile.Options{Labels: o.Labels, Measures: o.Measures, Header: o.Header, Encoding: o.Encoding}
}

// A Watched is a file that a command is expected to write, as it was before the command.
type Watched struct {
	Path    string      // may end in #PART
	before  os.FileInfo // nil if the file did not exist
	content []byte
	err     error     // from reading content
	matches *snapshot // set if Path is a pattern
}

// Watch notes the state of a file. Call it before the command starts.
func Watch(path string) Watched {
	w := Watched{Path: path}
	if isPattern(path) {
		w.matches = new(takeSnapshot(path))
		return w
	}
	file, _ := datafile.SplitName(path)
	if info, err := os.Stat(file); err == nil {
		w.before = info
		w.content, w.err = datafile.Load(path)
		waitForClock(info.ModTime())
	}
	return w
}

// isPattern reports whether name stands for TensorBoard's files, whose names hold the time.
func isPattern(name string) bool {
	return datafile.IsTensorBoard(name) && strings.ContainsAny(name, "*?")
}

// Paths returns the files that names refer to now, given that a name may be a
// pattern or end in #PART.
func Paths(names []string) (paths []string) {
	for _, name := range names {
		path, _ := datafile.SplitName(name)
		if !isPattern(path) {
			paths = append(paths, path)
		} else if matches, err := filepath.Glob(path); err == nil { // AddWatched reports a malformed pattern
			paths = append(paths, matches...)
		}
	}
	return paths
}

// resolve returns w, or for a pattern the one matching file that the command wrote.
func (w Watched) resolve() (Watched, error) {
	if w.matches == nil {
		return w, nil
	}
	files, _, err := w.matches.written()
	if err != nil {
		return w, err
	}
	switch len(files) {
	case 0:
		return w, errors.New("the command wrote no file that matches")
	case 1:
		return Watched{Path: files[0]}, nil
	default:
		return w, fmt.Errorf("the command wrote several files that match, %s; give a pattern for each", strings.Join(prose.Abridge(files), ", "))
	}
}

// written returns the file's content, or an error if the command did not write it.
func (w Watched) written() ([]byte, error) {
	data, err := datafile.Load(w.Path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, errNotWritten
	} else if err != nil || w.before == nil {
		return data, err
	}
	file, _ := datafile.SplitName(w.Path)
	after, err := os.Stat(file)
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
	w, err := w.resolve()
	if err != nil {
		return err
	}
	data, err := w.written()
	if err != nil {
		return err
	}
	if err := SaveCopy(dir, w.Path, data); err != nil {
		return err
	}
	options := o.ForFile()
	switch old := w.oldLines(data); {
	case w.err != nil && o.Appends:
		return fmt.Errorf("it could not be read before the command, so its new rows are unknown: %w", w.err)
	case old > 0 && o.Appends:
		options.AfterLine = old
		log.Print(fmt.Sprintf("%q: only what follows line %d is the command's", w.Path, old))
	case old > 0 && len(data) > len(w.content):
		log.Warn(fmt.Sprintf("%q is as it was before the command up to line %d, and all of it gives results; if the command only adds rows, give --appends", w.Path, old))
		if before, err := datafile.Read(w.Path, w.content, options); err == nil && len(before.Observations) > 0 {
			r.OldRows = append(r.OldRows, w.Path)
		}
	}
	numbers, err := datafile.Read(w.Path, data, options)
	if err == nil {
		WarnInFull(log, r.AddFile(w.Path, numbers, cell))
	}
	return err
}

// AddMatches adds the numbers that m found in what a command printed.
func (r *Results) AddMatches(m *datafile.Matcher, cell canon.Object, o Options, log Logger) error {
	numbers, err := m.Read(o.ForFile())
	if err == nil {
		WarnInFull(log, r.AddFile("--results-match", numbers, cell))
	}
	return err
}

// WarnInFull prints many more warnings than Logger.Warn does, since each may
// name a number that is not recorded.
func WarnInFull(log Logger, warnings []string) {
	const most = 50
	for _, warning := range warnings[:min(len(warnings), most)] {
		log.Warn(warning)
	}
	if len(warnings) > most {
		log.Warn(fmt.Sprintf("and %d more, which git claimset import --dry-run lists", len(warnings)-most))
	}
}
