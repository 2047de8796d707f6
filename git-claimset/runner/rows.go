package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/labfs"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
)

// writeRows writes the valid entries of the frozen results file as rows. With no
// valid entry it writes nothing.
func (f *freezer) writeRows() error {
	entries, problems := f.readResults()
	text, count := results.FormatRows(entries)
	if len(text) > results.MaxFileSize {
		count, problems = 0, append(problems, fmt.Sprintf("%s gives no results: as rows, %v", results.FileName, results.ErrTooLarge))
	}
	if f.Problems = append(problems, entryProblems(entries)...); count == 0 {
		return nil
	}
	if slices.ContainsFunc(entries, func(e results.Entry) bool { return e.Problem == "" && e.Statistic+e.Approximate != "" }) {
		f.warn(`a row has no column for "statistic" or "approximate", so they stay in %s only; to tell results apart by them, make them conditions`, results.FileName)
	}
	for _, name := range []string{results.RowsFile, results.RowsFile + event.Compressed} {
		if err := f.renameConflicting(name); err != nil {
			return err
		}
	}
	f.Run.Results = &event.Rows{Path: results.RowsFile, Count: count}
	rows := event.File{Path: results.RowsFile, Hash: canon.Sum(text)}
	f.Run.Outputs, f.sizes[rows.Hash] = append(f.Run.Outputs, rows), int64(len(text))
	return os.WriteFile(filepath.Join(f.to, results.RowsFile), text, 0o666)
}

// findOutput returns the output file or folder that has this name when case is
// ignored, or "".
func (f *freezer) findOutput(name string) string {
	entries, _ := os.ReadDir(filepath.Join(f.to, filepath.Dir(name))) // a folder that is not there holds nothing
	for _, entry := range entries {
		if foldName(entry.Name()) == foldName(filepath.Base(name)) {
			return filepath.ToSlash(filepath.Join(filepath.Dir(name), entry.Name()))
		}
	}
	return ""
}

// renameConflicting renames an output whose name is needed for the file of rows.
func (f *freezer) renameConflicting(name string) error {
	from := f.findOutput(name)
	if from == "" {
		return nil
	}
	to := "own-" + from
	for f.findOutput(to) != "" {
		to = "own-" + to
	}
	rename := func(path *string) {
		if record.Under(*path, from) {
			*path = to + strings.TrimPrefix(*path, from)
		}
	}
	for i := range f.Run.Outputs {
		rename(&f.Run.Outputs[i].Path)
	}
	for i := range f.KeptOut {
		rename(&f.KeptOut[i].Path)
	}
	f.warn("the command's own %s is kept as %s, since the record's rows take that name", from, to)
	return os.Rename(filepath.Join(f.to, from), filepath.Join(f.to, to))
}

// rowsOf returns the results of a run that keeps them in a file, and whose
// event has its final ID.
func rowsOf(l *lab.Lab, e *event.Event) (rows []*event.Event) {
	run := event.As[event.Run](e)
	if run == nil || run.Results == nil {
		return nil
	}
	values, err := labfs.RowsIn(l.FS())(e.ID, run)
	if err != nil {
		l.Say(lab.Warning, "the %s of %s cannot be read back: %v", run.Results.Path, e.ID, err)
	}
	for i, o := range values {
		rows = append(rows, event.Row(e, i+1, &event.Result{Observation: o, Run: e.ID, Source: run.Results.Path}))
	}
	return rows
}

// isRowsFile reports whether an output is the file of rows that writeRows made.
func (f *freezer) isRowsFile(path string) bool {
	return f.Run.Results != nil && f.Run.Results.Path == path
}

// isResultsFile reports whether an output is the file in which the command reported its results.
func (f *freezer) isResultsFile(path string) bool {
	return path == results.FileName || f.Compress && path == results.FileName+event.Compressed
}
