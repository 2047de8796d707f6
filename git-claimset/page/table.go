package page

import (
	"strings"
	"unicode/utf8"
)

// A table is any table of the page. Where it is too wide for a phone or for paper,
// each row is set as a block in which every value has its heading.
type table struct {
	Caption string
	Columns []column
	Rows    []row
	More    int
}

type column struct {
	Heading string
	Numeric bool
	// Href and Sorted are for a table that can be sorted. Sorted is a value of aria-sort.
	Href, Sorted string
}

// Pieces divides the heading where a line may break, as in validation_loss.
func (c column) Pieces() []string { return strings.SplitAfter(c.Heading, "_") }

type row struct {
	// Choice is what the row's check box stands for, if it has one.
	Choice string
	Faded  bool
	Cells  []cell
}

type cell struct {
	*column
	Text, Note, Mark string
	Anchor, Link     string
}

// longestWord is the most characters that a cell keeps on one line.
const longestWord = 24

// Short reports whether the cell's text is never broken.
func (c cell) Short() bool { return utf8.RuneCountInString(c.Text) <= longestWord }

// add appends a row that has a cell for each column.
func (t *table) add(r row) {
	for i := range r.Cells {
		r.Cells[i].column = &t.Columns[i]
	}
	t.Rows = append(t.Rows, r)
}

// Class says whether the table is too wide for a phone, or even for a sheet of A4.
func (t table) Class() string {
	const (
		phone, paper = 44, 105 // characters
		padding      = 2
	)
	width := 0
	for i, c := range t.Columns {
		widest := 0
		for word := range strings.FieldsSeq(strings.Join(c.Pieces(), " ")) {
			widest = max(widest, utf8.RuneCountInString(word))
		}
		for _, r := range t.Rows {
			widest = max(widest, utf8.RuneCountInString(r.Cells[i].Text), len(r.Cells[i].Mark))
		}
		width += min(widest, longestWord) + padding
	}
	switch {
	case width > paper:
		return "wide wider"
	case width > phone:
		return "wide"
	}
	return ""
}
