package datafile

import (
	"errors"
	"fmt"
	"strings"

	"claimset/git-claimset/canon"
)

// This file decides whether a table writes its numbers as 1.5 or as 1,5.

// evidence records, for each decimal mark, whether some cell parses only with that mark.
type evidence [2]bool

func (e *evidence) add(field string) {
	if _, decimals, plain := plainNumber(field); plain && (decimals == "" || e[point]) {
		return // nothing new
	}
	r := readBothWays(field)
	e[point] = e[point] || r[point] != "" && r[comma] == ""
	e[comma] = e[comma] || r[comma] != "" && r[point] == ""
}

// mark returns the one mark that the cells show, if they show exactly one.
func (e evidence) mark() (decimalMark, bool) {
	if e[comma] {
		return comma, !e[point]
	}
	return point, e[point]
}

// tableMarks holds the evidence for the decimal mark in each column, and in the table.
type tableMarks struct {
	columns []evidence
	table   evidence
}

func (t *table) findMarks(isLabel []bool) tableMarks {
	marks := tableMarks{columns: make([]evidence, len(isLabel))}
	for _, l := range t.lines {
		for c, label := range isLabel {
			// A label such as version 1.5 says nothing of how the measurements are written.
			if marks.columns[c].add(l.field(c)); !label {
				marks.table[point] = marks.table[point] || marks.columns[c][point]
				marks.table[comma] = marks.table[comma] || marks.columns[c][comma]
			}
		}
	}
	return marks
}

// usual returns the mark that the table shows, or else the one that goes with its separator.
func (m tableMarks) usual(separator rune) decimalMark {
	if mark, shown := m.table.mark(); shown {
		return mark
	} else if separator == ';' {
		return comma
	}
	return point
}

// value chooses between a field's readings by the other numbers of its column,
// then by those of the table, and last by what goes with the table's separator.
func (t *table) value(field string, inColumn, inTable evidence) (canon.Value, error) {
	r := readBothWays(field)
	switch {
	case r == readings{}:
		return canon.Text(field), nil
	case r[point] == r[comma] || t.typed && r[point] != "" && !strings.Contains(field, ","):
		return r[point], nil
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
