package collect

import (
	"fmt"

	"claimset/git-claimset/datafile"
)

// An Import is a set of existing files, with the results read from them.
type Import struct {
	Results
	Warnings []string

	files    []string
	contents [][]byte
}

// ReadFiles reads files for an import. Each must give results.
func ReadFiles(files []string, o Options) (*Import, error) {
	in := &Import{files: files, contents: make([][]byte, len(files))}
	for i, file := range files {
		var numbers *datafile.Numbers
		var err error
		if in.contents[i], err = datafile.Load(file); err == nil {
			numbers, err = datafile.Read(file, in.contents[i], datafile.Options{Labels: o.Labels})
		}
		if err != nil {
			return nil, fmt.Errorf("%q gives no results: %w", file, err)
		}
		in.Warnings = append(in.Warnings, in.AddFile(file, numbers, nil)...)
	}
	if missing := in.MissingLabels(o.Labels); len(missing) > 0 {
		return nil, fmt.Errorf("no file has a column called %q", missing[0])
	}
	in.Warnings = append(in.Warnings, in.CheckDuplicates()...)
	return in, nil
}

// SaveCopies writes the files, as they were read, into a run's folder.
func (in *Import) SaveCopies(dir string) error {
	for i, file := range in.files {
		if err := SaveCopy(dir, file, in.contents[i]); err != nil {
			return err
		}
	}
	return nil
}
