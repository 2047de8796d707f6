package results

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// Errors that ReadOutput returns for a file that is missing or does not match its hash.
var (
	ErrAbsent  = errors.New("it is not in this copy of the record")
	ErrAltered = errors.New("it was withheld, or changed after the run ended")
)

// ReadOutput returns the content of an output in dir, if the file is the one
// that was hashed. A link is not followed.
func ReadOutput(files fs.FS, dir string, output event.File) ([]byte, error) {
	file := dir + "/" + output.Path
	switch info, err := fs.Lstat(files, file); {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return nil, ErrAbsent
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, ErrAbsent
	case info.Size() > MaxFileSize:
		return nil, ErrTooLarge
	}
	data, err := fs.ReadFile(files, file)
	if err != nil {
		return nil, err
	} else if canon.Sum(data) != output.Hash {
		return nil, ErrAltered
	}
	return Expand(output.Path, data)
}

// ReadRows reads the RowsFile of a run whose folder is dir.
func ReadRows(files fs.FS, dir string, run *event.Run) ([]event.Observation, error) {
	output := run.Output(run.Results.Path)
	if output == nil {
		return nil, errors.New("it is not among the run's outputs")
	}
	data, err := ReadOutput(files, dir, *output)
	if err != nil {
		return nil, err
	}
	rows, err := ParseRows(data)
	if err == nil && len(rows) != run.Results.Count {
		return nil, fmt.Errorf("its rows number %d, and the run says %d", len(rows), run.Results.Count)
	}
	return rows, err
}

// FileOf returns the output in which a run reported its results, or nil. A compressed
// file counts only if the record's version allows compression.
func FileOf(run *event.Run, compression bool) *event.File {
	if compression {
		return run.Stored(FileName)
	}
	return run.Output(FileName)
}
