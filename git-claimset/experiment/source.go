package experiment

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"claimset/git-claimset/datafile"
)

// copiesDir, in the folder of a run or a cell, holds the files that gave results.
const copiesDir = "results-from"

// A source is a file that a command is to write, as it was before the command.
type source struct {
	path   string
	before os.FileInfo // nil if there was none
	held   []byte
}

func watch(path string) source {
	s := source{path: path}
	if info, err := os.Stat(path); err == nil {
		s.before = info
		s.held, _ = datafile.Load(path) // one that cannot be read has no rows to leave out
		// Writing the same bytes again shows only in the time, so its clock must move on first.
		tick := 20 * time.Millisecond
		if info.ModTime().Nanosecond() == 0 {
			tick = 2 * time.Second
		}
		time.Sleep(min(tick, time.Until(info.ModTime().Add(tick))))
	}
	return s
}

// written returns the file's content if the command wrote it.
func (s source) written() ([]byte, error) {
	data, err := datafile.Load(s.path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, errors.New("the command did not write it")
	} else if err != nil || s.before == nil {
		return data, err
	}
	after, err := os.Stat(s.path)
	if err == nil && os.SameFile(s.before, after) && after.ModTime().Equal(s.before.ModTime()) && bytes.Equal(data, s.held) {
		err = errors.New("it was there before, and the command did not write it; git claimset import records earlier results")
	}
	return data, err
}

// oldLines counts the lines that a table had before, if it still begins with
// them. No file shows whether they were kept or written again.
func (s source) oldLines(data []byte) int {
	if len(s.held) == 0 || !datafile.IsTable(s.path) || !bytes.HasPrefix(data, s.held) {
		return 0
	}
	return 1 + bytes.Count(s.held[:len(s.held)-1], []byte("\n"))
}

// copyPath returns where the copy of a file goes, below the folder of its run or cell.
func copyPath(path string) string {
	parts := []string{copiesDir}
	if !filepath.IsLocal(path) {
		path = filepath.Base(path)
	}
	for part := range strings.SplitSeq(filepath.ToSlash(filepath.Clean(path)), "/") {
		parts = append(parts, portable(part))
	}
	return filepath.Join(parts...)
}

// portable makes a name that every file system and git can hold.
func portable(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("=,.+-", r) {
			return r
		}
		return '_'
	}, name)
	return strings.Trim(name, ".")
}
