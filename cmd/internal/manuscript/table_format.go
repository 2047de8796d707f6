package manuscript

import (
	"slices"
	"strconv"
	"strings"

	"claimset/cmd/internal/table"
)

// layOut writes a table in a format.
func (t Table) layOut(g grid, f Format) (string, error) {
	var columns table.Table
	for k, key := range t.Rows {
		columns = append(columns, table.Column{Heading: key})
		for _, labels := range g.rows {
			_, notNumber := strconv.ParseFloat(labels[k], 64)
			// A negative label must not look like a formula to a spreadsheet.
			columns[k].Cells = append(columns[k].Cells, table.Cell{Text: labels[k], IsNumber: f == CSV && notNumber == nil})
		}
	}
	for j, labels := range g.columns {
		cells := make([][]string, len(g.rows))
		for i := range cells {
			cells[i] = t.summary(g.cells[[2]int{i, j}])
		}
		columns = append(columns, f.columns(strings.Join(labels, ", "), cells)...)
	}
	switch f {
	case LaTeX:
		return strings.Join(columns.LaTeX(), "\n") + "\n", nil
	case Markdown: // the empty lines keep the table apart from the comments around it
		return "\n" + strings.Join(columns.Markdown(), "\n") + "\n\n", nil
	}
	return columns.CSV()
}

// columns returns one column for the summaries or, in CSV, one for each of their parts.
func (f Format) columns(heading string, summaries [][]string) (columns []table.Column) {
	suffixes := []string{""}
	if f == CSV {
		longest := slices.MaxFunc(summaries, func(a, b []string) int { return len(a) - len(b) })
		suffixes = [][]string{{""}, {" mean", " sd"}, {"", " lower", " upper"}}[len(longest)-1]
	}
	for k, suffix := range suffixes {
		column := table.Column{Heading: heading + suffix}
		for _, parts := range summaries {
			cell := table.Cell{IsNumber: true}
			if f != CSV {
				cell.Text = f.join(parts)
			} else if k < len(parts) {
				cell.Text = parts[k]
			}
			column.Cells = append(column.Cells, cell)
		}
		columns = append(columns, column)
	}
	return columns
}

// join returns the parts of a summary as one cell.
func (f Format) join(parts []string) string {
	switch {
	case len(parts) == 0 && f == LaTeX:
		return "--"
	case len(parts) == 0:
		return "–"
	case len(parts) == 1:
		return f.number(parts[0])
	case len(parts) == 3:
		return f.number(parts[0]) + " " + f.interval(parts[1], parts[2])
	case f == LaTeX:
		return f.number(parts[0]) + ` $\pm$ ` + f.number(parts[1])
	}
	return parts[0] + " ± " + parts[1]
}
