package runner

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/fsutil"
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

// compress replaces each large text among the outputs by its gzip form. One
// that cannot be compressed, as on a full disk, is recorded as it is.
func (f *freezer) compress() {
	for i := range f.Run.Outputs {
		output := &f.Run.Outputs[i]
		packed := output.Path + event.Compressed
		// A private file is known by its hash, which must stay the same.
		if !results.Compressible(output.Path, f.sizes[output.Hash]) || slices.Contains(f.Inputs, output.Path) ||
			slices.Contains(f.Private, output.Hash) || f.findOutput(packed) != "" {
			continue
		}
		if err := f.pack(output, packed); err != nil {
			_ = os.Remove(filepath.Join(f.to, packed))
			f.warn("%q could not be compressed: %v", output.Path, err)
		}
	}
}

// pack compresses one output, and decides afresh whether git may hold it.
func (f *freezer) pack(output *event.File, packed string) error {
	source, err := os.Open(filepath.Join(f.to, output.Path))
	if err != nil {
		return err
	}
	isRows := f.isRowsFile(output.Path)
	var reason string
	err = writeNew(filepath.Join(f.to, packed), func(w io.Writer) error {
		return results.Compress(w, func(w io.Writer) (err error) {
			if isRows { // each entry was already checked for credentials
				_, err = io.Copy(w, source)
			} else { // a file too large for git was not checked before
				reason, err = f.copyCheckingSecrets(output.Path, w, source)
			}
			return err
		})
	})
	if err = cmp.Or(err, source.Close()); err != nil {
		return err
	}
	hash, size, err := fsutil.HashFile(os.DirFS(f.to), packed)
	if err == nil {
		err = os.Remove(source.Name())
	}
	if err != nil {
		return err
	}
	f.KeptOut = slices.DeleteFunc(f.KeptOut, func(k record.KeptOut) bool { return k.Path == output.Path })
	*output, f.sizes[hash] = event.File{Path: packed, Hash: hash}, size
	f.keepOut(*output, size, reason)
	if isRows {
		f.Run.Results.Path = packed
	}
	return nil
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
