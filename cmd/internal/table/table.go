// Package table writes rows of text as a table: aligned for a terminal, as
// Markdown, or as CSV. In each form the text stays text.
package table

import (
	"encoding/csv"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"claimset/cmd/internal/escape"
	"claimset/git-claimset/prose"
)

// A Table has columns of equal length.
type Table []Column

// A Column is a heading with its cells.
type Column struct {
	Heading string
	Cells   []Cell
}

// A Cell holds text, or a number that has been formatted.
type Cell struct {
	Text     string
	IsNumber bool
}

// Texts returns a column of text.
func Texts(heading string, texts ...string) Column {
	c := Column{Heading: heading}
	for _, text := range texts {
		c.Cells = append(c.Cells, Cell{Text: text})
	}
	return c
}

// numeric reports whether the column is aligned on the right.
func (c Column) numeric() bool {
	return slices.ContainsFunc(c.Cells, func(cell Cell) bool { return cell.IsNumber })
}

// rows returns the headings and then each row, with every cell converted.
func (t Table) rows(convert func(Cell) string) [][]string {
	if len(t) == 0 {
		return nil
	}
	rows := make([][]string, 1+len(t[0].Cells))
	for _, c := range t {
		rows[0] = append(rows[0], convert(Cell{Text: c.Heading}))
		for i, cell := range c.Cells {
			rows[i+1] = append(rows[i+1], convert(cell))
		}
	}
	return rows
}

// CSV returns the table as CSV in which no spreadsheet finds a formula.
func (t Table) CSV() (string, error) {
	var b strings.Builder
	err := csv.NewWriter(&b).WriteAll(t.rows(func(c Cell) string {
		if c.IsNumber {
			return c.Text
		}
		return prose.SpreadsheetText(escape.Lines(c.Text))
	}))
	return b.String(), err
}

// Markdown returns the lines of a pipe table.
func (t Table) Markdown() (lines []string) {
	rows := t.rows(func(c Cell) string { return escape.Markdown(escape.Line(c.Text)) })
	rule := make([]string, len(t))
	for i, c := range t {
		if rule[i] = "---"; c.numeric() {
			rule[i] = "--:"
		}
	}
	for _, row := range slices.Insert(rows, min(1, len(rows)), rule) {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	return lines
}

// Width returns how many columns of a terminal text takes.
func Width(text string) (n int) {
	for _, r := range text {
		switch {
		case r <= unicode.MaxASCII:
			n++
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case width.LookupRune(r).Kind() == width.EastAsianWide || width.LookupRune(r).Kind() == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
