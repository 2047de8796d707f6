package datafile

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/results"
)

// A line is a row of a table as it was written.
type line struct {
	number int
	fields []string
	filled int // how many of them are not empty
}

func (l line) hasNumber() bool { return slices.ContainsFunc(l.fields, looksNumeric) }

// A table is a header with the lines below it, all of one width.
type table struct {
	separator rune
	header    line
	lines     []line
	skipped   []row // lines that are not data, such as notes and totals
}

// tableRows reads a CSV or TSV file.
func tableRows(text string, labels []string) ([]row, error) {
	t, err := findTable(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	if err != nil {
		return nil, err
	}
	return t.rows(labels)
}

// findTable takes the first separator that gives a table. The comma comes last,
// because it also appears inside the numbers of tables that use the others.
func findTable(text string) (*table, error) {
	if first, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(strings.Trim(first, `"`), "sep=") {
		text = "\n" + rest // Excel's hint, which is not needed
	}
	var problem error
	widest := 0
	for _, separator := range "\t;," {
		if !strings.ContainsRune(text, separator) {
			continue
		}
		t, err := split(text, separator)
		switch width := len(t.header.fields); {
		case width > 1 && err == nil && slices.ContainsFunc(t.lines, line.hasNumber):
			return t, nil
		case width > widest && err != nil:
			widest, problem = width, err
		}
	}
	column, err := split(text, '\t') // there is one column, or there are no numbers
	if widest > 1 || problem != nil && !slices.ContainsFunc(column.lines, line.hasNumber) {
		return nil, problem
	}
	return column, err
}

// split reads text with one separator. Even with an error, the table has its
// header if that was found.
func split(text string, separator rune) (*table, error) {
	t := &table{separator: separator}
	lines, readErr := readLines(text, separator)
	// The header is the fullest line above the first that holds data, so a title is skipped.
	wide := slices.ContainsFunc(lines, func(l line) bool { return l.filled > 1 })
	var below []line
	for i, l := range lines {
		if l.hasNumber() && (l.filled > 1 || !wide || t.header.filled > 1) {
			if t.header.filled == 0 {
				t.header = l
				return t, fmt.Errorf("line %d holds numbers, and no line above it names the columns", l.number)
			}
			break
		}
		// In a single column, only an empty line tells a title from the header.
		if l.filled > t.header.filled || !wide && l.number > lines[i-1].number+1 {
			t.header, below = l, lines[i+1:]
		}
	}
	if readErr != nil {
		return t, readErr
	}
	for _, l := range below {
		switch first := strings.ToLower(cmp.Or(l.fields...)); {
		case slices.Equal(l.fields, t.header.fields): // as a script that appends repeats it
		case wide && l.filled == 1 && !l.hasNumber():
			t.skipped = append(t.skipped, row{number: l.number, skipped: "a note"})
		case (first == "total" || first == "grand total") && l.number == below[len(below)-1].number && len(t.lines) > 1:
			t.skipped = append(t.skipped, row{number: l.number, skipped: "a total"})
		default:
			if err := t.pad(&l); err != nil {
				return t, err
			}
			t.lines = append(t.lines, l)
		}
	}
	return t, nil
}

// readLines returns the lines that are not empty, as far as they can be read.
func readLines(text string, separator rune) (lines []line, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	for cells := 0; cells <= 4*results.MaxEntries; {
		fields, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return lines, err
		}
		l := line{fields: fields}
		l.number, _ = reader.FieldPos(0)
		for i := range fields {
			if fields[i] = strings.TrimSpace(fields[i]); fields[i] != "" {
				l.filled++
			}
		}
		if cells += len(fields); l.filled > 0 {
			lines = append(lines, l)
		}
	}
	return lines, fmt.Errorf("it has more than the limit of %d cells", 4*results.MaxEntries)
}

// pad gives a line the header's width, unless that would put a value in the
// wrong column. The first column may lack a name, as an index does.
func (t *table) pad(l *line) error {
	names := t.header.fields
	for i := 1; i < max(len(names), len(l.fields)); i++ {
		named := i < len(names) && names[i] != ""
		if named && i >= len(l.fields) {
			return fmt.Errorf("line %d ends before the column %q, so its values cannot be placed", l.number, names[i])
		} else if !named && i < len(l.fields) && l.fields[i] != "" {
			return fmt.Errorf("line %d has %.40q in column %d, which the header on line %d does not name; a value that holds %q needs quotes",
				l.number, l.fields[i], i+1, t.header.number, t.separator)
		}
	}
	l.fields = append(l.fields, make([]string, max(len(names)-len(l.fields), 0))...)[:len(names)]
	return nil
}

// rows turns the fields into numbers and text.
func (t *table) rows(labels []string) ([]row, error) {
	rows := make([]row, len(t.lines))
	read := make([][]readings, len(t.header.fields))
	inColumn := make([]evidence, len(t.header.fields))
	var inTable evidence
	for i, l := range t.lines {
		rows[i].number = l.number
		for c, field := range l.fields {
			r := readBothWays(field)
			read[c] = append(read[c], r)
			// A label such as version 1.5 says nothing of how the measurements are written.
			if inColumn[c].add(r); !slices.Contains(labels, t.header.fields[c]) {
				inTable.add(r)
			}
		}
	}
	seen := map[string]bool{}
	for c, name := range t.header.fields {
		if name == "" && !slices.ContainsFunc(t.lines, func(l line) bool { return l.fields[c] != "" && !looksNumeric(l.fields[c]) }) {
			continue // an empty column, or row numbers
		}
		if name = cmp.Or(name, "row"); seen[name] {
			return nil, fmt.Errorf("line %d names two columns %q", t.header.number, name)
		}
		seen[name] = true
		isLabel := slices.Contains(labels, name)
		for i, l := range t.lines {
			field := l.fields[c]
			value, err := t.value(field, read[c][i], inColumn[c], inTable)
			switch {
			case field == "":
				continue
			case isLabel && (err != nil || value.IsInt() && strings.HasPrefix(field, "0") && field != "0"):
				value = canon.Text(field)
			case err != nil:
				return nil, fmt.Errorf("line %d has %q in the column %q, %w", l.number, field, name, err)
			}
			rows[i].cells = append(rows[i].cells, canon.Entry[canon.Value]{Key: name, Value: value})
		}
	}
	return append(rows, t.skipped...), nil
}

// value chooses between a field's readings by the other numbers of its column,
// then by those of the table, and last by what goes with the table's separator.
func (t *table) value(field string, r readings, inColumn, inTable evidence) (canon.Value, error) {
	switch {
	case r[point] == r[comma]:
		return cmp.Or(r[point], canon.Text(field)), nil
	case inColumn[point] && inColumn[comma]:
		return "", errors.New("which mixes decimal points and decimal commas")
	}
	for _, e := range []evidence{inColumn, inTable} {
		if m, shown := e.mark(); shown {
			return r[m], nil
		}
	}
	switch hasComma := strings.Contains(field, ","); {
	case hasComma && t.separator == ';' && !inTable[point]:
		return r[comma], nil
	case !hasComma && t.separator != ';' && !inTable[comma]:
		return r[point], nil
	}
	return "", fmt.Errorf("which could be %s or %s; write it without a thousands separator, or with one more decimal", r[point], r[comma])
}
