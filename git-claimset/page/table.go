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

func (c column) widestWord() (widest int) {
	for word := range strings.FieldsSeq(strings.Join(c.Pieces(), " ")) {
		widest = max(widest, utf8.RuneCountInString(word))
	}
	return widest
}

// Class returns the classes of the heading.
func (c column) Class() string { return cellClass(c.Numeric, c.widestWord()) }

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

// Class returns the classes of the cell.
func (c cell) Class() string { return cellClass(c.Numeric, utf8.RuneCountInString(c.Text)) }

// cellClass lets only long text break within a word, since 0.03 must not read as 0.0 and 3.
func cellClass(numeric bool, width int) (class string) {
	if numeric {
		class = "n "
	}
	if width > longestWord {
		class += "long"
	}
	return strings.TrimSpace(class)
}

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
		phone, paper = 38, 92 // characters
		padding      = 2
	)
	width := 0
	for i, c := range t.Columns {
		widest := c.widestWord()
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
