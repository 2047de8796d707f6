package results

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/limit"
)

const (
	// RowsFile is the output that holds a run's results, from v0.23 on.
	RowsFile = "results.csv"

	header = "variable,value,unit,interval,uncertainty,conditions"
	// maxFields is far more than a row has, so that a near miss is reported with its row.
	maxFields = 1000
)

// AsRow returns an observation as it is read back from its row, which has no
// column for a statistic or an approximation, and holds a unit as text.
func AsRow(o event.Observation) event.Observation {
	// Readers of CSV differ on a carriage return before a line feed.
	plain := func(s string) string {
		for strings.Contains(s, "\r\n") {
			s = strings.ReplaceAll(s, "\r\n", "\n")
		}
		return strings.ToValidUTF8(s, "\uFFFD")
	}
	o.Named, o.Statistic, o.Approximate = event.Named{Variable: plain(o.Name())}, "", ""
	if !o.Unit.IsNull() {
		o.Unit = textOrAbsent(plain(o.Unit.String()))
	}
	return o
}

func textOrAbsent(s string) canon.Value {
	if s == "" {
		return ""
	}
	return canon.Text(s)
}

// FormatRows returns the rows file of the entries that have no problem, and how
// many those are.
func FormatRows(entries []Entry) (file []byte, rows int) {
	json := func(v canon.Value) string {
		if v.IsNull() {
			return ""
		}
		return string(v.Canonical())
	}
	file = []byte(header + "\n")
	for _, entry := range entries {
		if entry.Problem != "" {
			continue
		}
		o := AsRow(entry.Observation)
		unit, _ := o.Unit.Text()
		// encoding/csv would also quote a leading space, which other tools do not.
		for _, cell := range [...]string{o.Variable, json(o.Value), unit, json(o.Interval), json(o.Uncertainty), json(o.Conditions)} {
			if strings.ContainsAny(cell, ",\"\r\n") {
				cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			file = append(append(file, cell...), ',')
		}
		file[len(file)-1] = '\n'
		rows++
	}
	return file, rows
}

// ParseRows reads a rows file. A row's ID is its position, so a row that is not a
// valid observation makes the whole file unreadable (L36).
func ParseRows(data []byte) ([]event.Observation, error) {
	text, err := Text(data)
	if err != nil || !utf8.ValidString(text) {
		return nil, errors.New("it is not UTF-8")
	}
	fields, widest := limit.CSVFields(text, ',')
	if widest > maxFields {
		return nil, fmt.Errorf("it has a row of %d fields, where %s are expected", widest, header)
	}
	r := csv.NewReader(strings.NewReader(text))
	r.ReuseRecord = true
	columns := strings.Split(header, ",")
	if first, err := r.Read(); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("its first line must be %s: %w", header, err)
	} else if !slices.Equal(first, columns) {
		return nil, errors.New("its first line must be " + header)
	}
	rows := make([]event.Observation, 0, min(fields/len(columns), MaxEntries))
	for {
		cells, err := r.Read()
		var o event.Observation
		switch {
		case errors.Is(err, io.EOF):
			return rows, nil
		case len(rows) == MaxEntries:
			return nil, fmt.Errorf("it has more than the limit of %d rows", MaxEntries)
		case err == nil:
			o, err = parseRow(columns, cells)
		}
		if err != nil {
			return nil, fmt.Errorf("row %d: %w", len(rows)+1, err)
		}
		rows = append(rows, o)
	}
}

func parseRow(columns, cells []string) (o event.Observation, err error) {
	size := 0
	for _, cell := range cells {
		size += len(cell)
	}
	if size > event.MaxLine {
		return o, fmt.Errorf("it is longer than the limit of %d MB", event.MaxLine>>20)
	}
	json := func(i int) canon.Value {
		if cells[i] == "" {
			return ""
		}
		v, parseErr := canon.Parse(cells[i])
		if parseErr != nil {
			err = cmp.Or(err, fmt.Errorf("its %s is not JSON: %w", columns[i], parseErr))
		}
		return v
	}
	o = event.Observation{
		Named: event.Named{Variable: cells[0]}, Value: json(1), Unit: textOrAbsent(cells[2]),
		Interval: json(3), Uncertainty: json(4), Conditions: json(5),
	}
	if problem := Problem(&o); err == nil && problem != "" {
		err = errors.New(problem)
	}
	return o, err
}
