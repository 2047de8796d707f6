package datafile

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"claimset/git-claimset/internal/limit"
)

// readCSV reads a table that is separated by tabs, semicolons, commas or spaces.
func (r *reader) readCSV(data []byte) error {
	text, err := decodeText(data, r.options.Encoding)
	if err != nil {
		return err
	}
	t, err := findTable(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), r.options.Header)
	if err != nil {
		return err
	}
	return r.addTable(t)
}

// findTable takes the first separator that gives a table. The comma comes after
// the others, because it also appears inside the numbers of their tables.
func findTable(text, header string) (*table, error) {
	if first, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(strings.Trim(first, `"`), "sep=") {
		text = "\n" + rest // Excel's hint, which is not needed
	}
	separators := "\t;,"
	// R's write.table uses spaces by default. Without its quotes, they could be inside a name.
	if strings.HasPrefix(text, `"`) {
		separators += " "
	}
	var problem error
	widest := 0
	for _, separator := range separators {
		if !strings.ContainsRune(text, separator) {
			continue
		}
		t, err := split(text, separator, header)
		switch width := t.margin + len(t.names); {
		case isOverLimit(err):
			return nil, err
		case width > 1 && err == nil && slices.ContainsFunc(t.lines, line.mayHaveNumber):
			return t, nil
		case width > widest && err != nil:
			widest, problem = width, err
		}
	}
	if widest > 1 {
		return nil, problem
	}
	column, err := split(text, '\t', header) // there is one column, or there are no numbers
	if problem != nil && !slices.ContainsFunc(column.lines, line.hasNumber) {
		return nil, problem
	}
	return column, err
}

// split reads text with one separator. Even with an error, the table has the
// names of its columns if they were found.
func split(text string, separator rune, header string) (*table, error) {
	t := &table{noun: "line", separator: separator}
	switch cells, widest := limit.CSVFields(text, byte(separator)); {
	case cells > maxCells:
		return t, errTooManyCells
	case widest > maxColumns:
		return t, errTooManyColumns
	}
	lines, readErr := readLines(text, separator)
	if isOverLimit(readErr) {
		return t, readErr
	}
	if err := t.fill(lines, header); readErr == nil {
		return t, err
	}
	return t, readErr
}

// readLines returns the lines that are not empty, as far as they can be read.
func readLines(text string, separator rune) ([]line, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	lines := make([]line, 0, min(strings.Count(text, "\n")+1, maxRows+maxHeaderLines))
	for {
		rest := strings.TrimLeft(text[reader.InputOffset():], "\n")
		fields, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return lines, err
		}
		number, _ := reader.FieldPos(0)
		l := newLine(number, fields)
		switch l.quoted = strings.HasPrefix(rest, `"`); {
		case l.filled == 0:
		case len(lines) == maxRows+maxHeaderLines:
			return nil, errTooManyRows
		default:
			lines = append(lines, l)
		}
	}
}
