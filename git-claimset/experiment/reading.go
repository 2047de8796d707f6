package experiment

import (
	"errors"
	"fmt"
	"slices"

	"claimset/git-claimset/datafile"
	"claimset/git-claimset/internal/collect"
)

// prepareReading checks the options that say how results are read, and compiles the patterns.
func (x *Experiment) prepareReading() (err error) {
	o := x.options
	sources := slices.Concat(o.ResultsFrom, o.Series)
	for i, file := range sources {
		if slices.Contains(sources[:i], file) {
			return fmt.Errorf("%q is named twice", file)
		}
	}
	switch files, patterns := len(sources), len(o.ResultsMatch); {
	case o.X != "" && len(o.Series) == 0:
		return errors.New("--x names a column of the file that --series names")
	case len(o.Labels) > 0 && files+patterns == 0:
		return errors.New("--label names a column of the file that --results-from names")
	case len(o.Measures) > 0 && files+patterns == 0:
		return errors.New("--measure names a column of the file that --results-from names")
	case o.Header+o.Encoding != "" && files == 0:
		return errors.New("--header and --encoding describe the file that --results-from names")
	case o.Appends && !slices.ContainsFunc(sources, func(file string) bool { return datafile.IsTable(x.grid.Cell(0).Fill(file)) }):
		return errors.New("--appends goes with a CSV, TSV or JSON Lines file that --results-from names")
	case patterns > 0: // an import searches files of any name
		x.matcher, err = datafile.NewMatcher(o.ResultsMatch)
	default:
		err = x.checkFileNames()
	}
	return errors.Join(err, x.reading().ForFile().Check())
}

func (x *Experiment) checkFileNames() error {
	for _, file := range slices.Concat(x.options.ResultsFrom, x.options.Series) {
		if err := datafile.CheckName(x.grid.Cell(0).Fill(file)); err != nil {
			return fmt.Errorf("%q cannot give results: %w", file, err)
		}
	}
	return nil
}

// reading returns how results files are read. The names that are swept or
// compared are conditions in any file that has them.
func (x *Experiment) reading() collect.Options {
	labels := slices.Clone(x.options.Labels)
	for _, a := range x.grid {
		labels = append(labels, a.Name)
	}
	for _, c := range x.contrasts {
		labels = append(labels, c.Factor, c.Unit)
	}
	o := x.options
	return collect.Options{Labels: labels, Appends: o.Appends, Measures: o.Measures, Header: o.Header, Encoding: o.Encoding, Match: x.matcher}
}

func (x *Experiment) extras() collect.Extras {
	o := x.options
	return collect.Extras{Series: o.Series, X: o.X, Outputs: o.Outputs, Config: o.ConfigFrom}
}
