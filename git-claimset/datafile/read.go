package datafile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/limit"
	"claimset/git-claimset/results"
)

// Options say how a file is read.
type Options struct {
	// Labels name the columns or keys that are conditions even if they hold numbers.
	Labels []string
	// AfterLine leaves out the rows of a table that begin on or before this line.
	AfterLine int
	// Measures name the columns or keys that give results even if they hold
	// text, such as "12.5 ms".
	Measures []string
	// Header says where a table's column names are: on one line ("3"), on several
	// ("1-2"), or nowhere ("none"), because each line is a key and a value. If it
	// is empty, the header is found.
	Header string
	// Encoding names the encoding of a text file that is not UTF-8.
	Encoding string
}

// Check reports a mistake in the options themselves.
func (o Options) Check() error {
	for _, name := range o.Measures {
		if slices.Contains(o.Labels, name) {
			return fmt.Errorf("%q cannot be both a condition and a --measure", name)
		}
	}
	if _, err := parseHeaderOption(o.Header); err != nil {
		return err
	}
	_, err := decoderFor(o.Encoding)
	return err
}

// Numbers holds the results that were read from a file.
type Numbers struct {
	Observations []event.Observation
	// Remarks name the values that were left out but may have been meant as
	// results, and say where the file could also be read another way.
	Remarks []string
	// NotFinite has the name and conditions of each value that is NaN, infinite
	// or otherwise marked as missing, and so is not among the Observations.
	NotFinite []event.Observation
	// Measures are those of Options.Measures that the file has.
	Measures []string
}

// Read reads the numbers in a file. The extension of name selects the format,
// and a final #PART selects a key, a sheet or a table.
func Read(name string, data []byte, o Options) (*Numbers, error) {
	if err := errors.Join(CheckName(name), o.Check()); err != nil {
		return nil, err
	}
	path, part := SplitName(name)
	f := formatOf(path)
	if len(data) > f.maxSize {
		return nil, tooLarge(f.maxSize)
	}
	r := &reader{options: o, part: part, allowed: limit.For(len(data))}
	if f.document != nil {
		return r.finish(r.readDocument(f, data))
	}
	return r.finish(f.read(r, data))
}

// Entries reads a file in the form of $CLAIMSET_RESULTS.
func Entries(data []byte) (*Numbers, error) {
	r := new(reader)
	err := r.addEntries(data)
	return r.numbers(), err
}

// A reader collects the results of one file.
type reader struct {
	Numbers
	options Options
	part    string

	allowed limit.Expansion
	// count and size are those of the results that have been reserved.
	count int
	size  int64
	// unlisted counts the remarks beyond maxRemarks.
	unlisted int
}

const maxRemarks = 1000

func (r *reader) remark(format string, args ...any) {
	if len(r.Remarks) == maxRemarks {
		r.unlisted++
		return
	}
	r.Remarks = append(r.Remarks, fmt.Sprintf(format, args...))
}

func (r *reader) isLabel(name string) bool { return slices.Contains(r.options.Labels, name) }

// isMeasure reports whether --measure names this column or key, and notes that
// the file has it.
func (r *reader) isMeasure(name string) bool {
	named := slices.Contains(r.options.Measures, name)
	if named && !slices.Contains(r.Measures, name) {
		r.Measures = append(r.Measures, name)
	}
	return named
}

// reserve checks that more results, with this many bytes in all, are within the
// limits. It is called before they are built.
func (r *reader) reserve(count int, size int64) error {
	if r.count, r.size = r.count+count, r.size+size; r.count > results.MaxEntries {
		return errTooManyNumbers
	}
	return r.allowed.Check(r.size, "each number is given its name and conditions")
}

// noteNotFinite adds to NotFinite, which has the same limit as the results.
func (r *reader) noteNotFinite(variable string, conditions canon.Value) {
	if len(r.NotFinite) < results.MaxEntries {
		r.NotFinite = append(r.NotFinite, event.Observation{Named: event.Named{Variable: variable}, Conditions: conditions})
	}
}

func (r *reader) numbers() *Numbers {
	if r.unlisted > 0 {
		r.Remarks = append(r.Remarks, fmt.Sprintf("%d more warnings are not listed", r.unlisted))
	}
	return &r.Numbers
}

// finish returns the results, unless there are none or reading ended with err.
func (r *reader) finish(err error) (*Numbers, error) {
	switch {
	case err != nil:
		return nil, err
	case len(r.Observations) == 0:
		return nil, errors.New(strings.Join(append([]string{"it holds no numbers"}, r.Remarks[:min(len(r.Remarks), 3)]...), "; "))
	}
	return r.numbers(), nil
}

func (r *reader) addEntries(data []byte) error {
	entries, err := results.Parse(data)
	for _, e := range entries {
		if e.Problem == "" {
			r.Observations = append(r.Observations, e.Observation)
		} else {
			r.remark("entry %d gives no result: %s", e.Index, e.Problem)
		}
	}
	return err
}

// choosePart returns the sheet or table that FILE#PART names, or else the only one.
func (r *reader) choosePart(noun string, names []string) (int, error) {
	for i, name := range names {
		if strings.EqualFold(name, r.part) || r.part == "" && len(names) == 1 {
			return i, nil
		}
	}
	listed := fmt.Sprintf("%.60q", names[:min(len(names), 20)])
	switch {
	case len(names) == 0:
		return 0, errors.New("it holds no numbers")
	case r.part != "":
		return 0, fmt.Errorf("it has no %s %q, only %s", noun, r.part, listed)
	}
	return 0, fmt.Errorf("it has several %ss, %s; choose one by adding %.60q to the file's name", noun, listed, "#"+names[0])
}
