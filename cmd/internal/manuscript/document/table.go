package document

import (
	"strings"

	"claimset/git-claimset/memo"
	"claimset/git-claimset/prose"
)

// A cell is the plain text of one cell of a table.
type cell struct {
	at   Position
	text string
	// continued marks the later columns of a cell that spans several.
	continued bool
}

// measured matches a cell that holds values, as opposed to a label: it starts with a number.
var measured = memo.Regexp(`^[\s(\[*]*[-−+<]?\s*\.?\d[\d.,]*([\s%×*†±(\[–]|[eE][-−+]?\d|$)`)

// addTable adds the numbers of a table, each with the labels of its row and column.
// The first headers rows label the columns.
func (d *Document) addTable(rows [][]cell, headers int, caption string) {
	var columns, carried []string
	for _, row := range rows[:min(headers, len(rows))] {
		for j, c := range row {
			if j == len(columns) {
				columns = append(columns, "")
			}
			columns[j] += " " + c.text
		}
	}
	for _, row := range rows[min(headers, len(rows)):] {
		labelled := countLabels(row)
		for j, c := range row[:labelled] {
			// An empty label continues the one above it.
			if j == len(carried) {
				carried = append(carried, c.text)
			} else if strings.TrimSpace(c.text) != "" {
				carried[j] = c.text
			}
		}
		for j := labelled; j < len(row); j++ {
			if row[j].continued {
				continue
			}
			labels := strings.Join(carried[:labelled], " ")
			if j < len(columns) {
				labels += columns[j]
			}
			d.addNumbers(row[j].at, row[j].text, Number{Context: prose.Brief(labels, maxContext), InTable: true, Caption: prose.Brief(caption, maxContext)})
		}
	}
}

// countLabels returns how many cells label a row: the first, and those after it
// that come before any value.
func countLabels(row []cell) int {
	n := 1
	for n < len(row)-1 && !measured().MatchString(row[n].text) {
		n++
	}
	return n
}
