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
		switch in.contents[i], err = datafile.Load(file); {
		case err != nil:
		case o.Match != nil:
			numbers, err = o.Match.ReadFile(in.contents[i], o.ForFile())
		default:
			numbers, err = datafile.Read(file, in.contents[i], o.ForFile())
		}
		if err != nil {
			return nil, fmt.Errorf("%q gives no results: %w", file, err)
		}
		in.Warnings = append(in.Warnings, in.AddFile(file, numbers, nil)...)
	}
	if missing := append(in.MissingLabels(o.Labels), in.MissingMeasures(o.Measures)...); len(missing) > 0 {
		return nil, fmt.Errorf("no file has a column called %q", missing[0])
	}
	in.Warnings = append(in.CheckDuplicates(), in.Warnings...)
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
