package runview

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/plot"
	"claimset/git-claimset/internal/runtable"
)

// maxCharts is the most variables that are drawn without being asked for by name.
const maxCharts = 6

// Charts returns a chart for each of the first few variables that have curves. It
// draws the first rows of the table that have any, as many as can be told apart.
func (v *Viewer) Charts(t *runtable.Table) (charts []plot.Chart) {
	measures := runtable.MeasuresOf(v.Record)
	var rows []*runtable.Row
	var variables []string
	for _, row := range t.Rows {
		curves := v.Curves(row)
		if len(curves) == 0 {
			continue
		}
		if len(rows) == plot.MaxLines {
			v.remark("only the curves of the first %d rows are drawn", plot.MaxLines)
			break
		}
		rows = append(rows, row)
		for _, c := range curves {
			if name := measures.Of(c.Variable).Name; !slices.Contains(variables, name) {
				variables = append(variables, name)
			}
		}
	}
	if len(variables) > maxCharts {
		v.remark("git claimset plot also draws %s", strings.Join(variables[maxCharts:], ", "))
		variables = variables[:maxCharts]
	}
	for _, variable := range variables {
		chart, _ := v.Chart(t.With(rows), variable)
		charts = append(charts, chart)
	}
	slices.Sort(v.Remarks) // each chart repeats those about files
	v.Remarks = slices.Compact(v.Remarks)
	return charts
}

// ChartsInFolder is like Charts for a run in progress. Of a sweep it draws the
// latest cells.
func ChartsInFolder(folder fs.FS) ([]plot.Chart, error) {
	byCell, err := CurvesInFolder(folder)
	var charts []plot.Chart
	for _, cell := range slices.Sorted(maps.Keys(byCell)) {
		for _, c := range byCell[cell] {
			i := slices.IndexFunc(charts, func(chart plot.Chart) bool { return chart.Y == c.Variable })
			if i < 0 {
				i, charts = len(charts), append(charts, plot.Chart{X: c.X, Y: c.Variable})
			}
			label := c.Variable
			if cell > 0 {
				label = fmt.Sprint("cell ", cell)
			}
			lines := append(charts[i].Lines, plot.Line{Label: label + " " + event.Pairs(c.Conditions), Points: c.Points})
			charts[i].Lines = lines[max(len(lines)-plot.MaxLines, 0):]
		}
	}
	return charts[:min(len(charts), maxCharts)], err
}
