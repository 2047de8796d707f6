package explorecmd

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"claimset/cmd/internal/table"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/report"
)

// cellOf returns a value of a column, with every digit if it is to be exact.
func cellOf(column *report.RunColumn, v canon.Value, exact bool) table.Cell {
	cell := table.Cell{Text: column.Format(v), IsNumber: v.Kind() == canon.KindNumber}
	if exact && v != "" {
		cell.Text = v.String()
	}
	return cell
}

// layOutRows returns the table, and the order in which its columns get room.
func layOutRows(s *report.RunSelection, exact bool) (t table.Table, priority []int) {
	for _, column := range s.Shown {
		c := table.Column{Heading: column.Heading(), Cells: make([]table.Cell, len(s.Rows))}
		for i, row := range s.Rows {
			c.Cells[i] = cellOf(column, row.Value(column), exact)
		}
		t = append(t, c)
	}
	return t, s.Priority()
}

func layOutGroups(s *report.RunSelection, exact bool) (t table.Table, priority []int) {
	rank := map[int]int{}
	add := func(heading string, order int, cell func(g report.RunGroup) table.Cell) {
		c := table.Column{Heading: heading}
		for _, g := range s.Groups {
			c.Cells = append(c.Cells, cell(g))
		}
		rank[len(t)], priority, t = order, append(priority, len(t)), append(t, c)
	}
	number := func(text string) table.Cell { return table.Cell{Text: text, IsNumber: true} }
	for i, column := range s.GroupedBy {
		add(column.Heading(), 0, func(g report.RunGroup) table.Cell { return cellOf(column, g.Key[i], exact) })
	}
	add("n", 0, func(g report.RunGroup) table.Cell { return number(strconv.Itoa(len(g.Rows))) })
	for _, column := range s.Shown {
		if !column.IsResult() {
			continue
		}
		order := 1
		if column == s.SortedBy {
			order = 0
		}
		if !exact {
			add(column.Heading(), order, func(g report.RunGroup) table.Cell { return number(meanAndSD(g, column)) })
			continue
		}
		statistic := func(name string, needs int, of func(report.RunGroup) float64) {
			add(column.Heading()+" "+name, order, func(g report.RunGroup) table.Cell {
				if g.Summary(column).N < needs {
					return table.Cell{}
				}
				return number(strconv.FormatFloat(of(g), 'g', -1, 64))
			})
		}
		statistic("mean", 1, func(g report.RunGroup) float64 { return g.Summary(column).Mean })
		statistic("sd", 2, func(g report.RunGroup) float64 { return g.Summary(column).SD })
		statistic("n", 0, func(g report.RunGroup) float64 { return float64(g.Summary(column).N) })
	}
	slices.SortStableFunc(priority, func(a, b int) int { return cmp.Compare(rank[a], rank[b]) })
	return t, priority
}

// meanAndSD returns "0.91 ± 0.012", with the count if some rows have no value.
func meanAndSD(g report.RunGroup, column *report.RunColumn) string {
	summary := g.Summary(column)
	if summary.N == 0 {
		return ""
	}
	text := prose.Number(summary.Mean)
	if summary.N > 1 {
		text += " ± " + prose.Number(summary.SD)
	}
	if summary.N < len(g.Rows) {
		text += fmt.Sprintf(" (n=%d)", summary.N)
	}
	return text
}
