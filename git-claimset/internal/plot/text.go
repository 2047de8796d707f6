package plot

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"claimset/git-claimset/prose"
)

// marks tell curves apart without colour, so that a plot survives a pipe or a log.
var marks = []rune("*o+x#@%=")

// MaxLines is the most curves that a drawing can tell apart.
const MaxLines = 8

// Text draws the chart in about width columns, with height rows for the curves
// and a key below them. The caller must escape the lines for a terminal.
func (c Chart) Text(width, height int) []string {
	l, ok := c.layOut(width)
	if !ok {
		return nil
	}
	// Each tick gets a row of its own, so that its label is true of that row.
	steps := len(l.yTicks) - 1
	height = max((height-1)/steps, 1)*steps + 1
	labels, margin := make([]string, height), 0
	for _, t := range l.yTicks {
		labels[cell(1-t.at, height)], margin = t.label, max(margin, len(t.label))
	}
	width = max(width-margin-2, 10)
	grid := make([][]rune, height)
	for i := range grid {
		grid[i] = slices.Repeat([]rune{' '}, width)
	}
	for i, points := range slices.Backward(l.lines) { // so that the first curve is on top
		trace(grid, points, marks[i%len(marks)])
	}
	lines := []string{c.Y}
	for i, row := range grid {
		edge := "│"
		if labels[i] != "" {
			edge = "┤"
		}
		lines = append(lines, strings.TrimRight(fmt.Sprintf("%*s %s%s", margin, labels[i], edge, string(row)), " "))
	}
	rule, numbers := horizontalAxis(l.xTicks, width)
	indent := strings.Repeat(" ", margin+1)
	lines = append(lines, indent+"└"+rule, indent+" "+numbers, fmt.Sprintf("%*s", margin+2+width, c.X))
	for i, line := range c.Lines {
		if n := len(line.Points); n > 0 {
			lines = append(lines, fmt.Sprintf("%c %s (last: %s)", marks[i%len(marks)], line.Label, prose.Number(line.Points[n-1].Y)))
		}
	}
	return lines
}

// cell returns which of n cells a position from 0 to 1 falls in.
func cell(at float64, n int) int { return min(max(int(math.Round(at*float64(n-1))), 0), n-1) }

// trace marks the cells that a curve passes through.
func trace(grid [][]rune, points []Point, mark rune) {
	height, width := len(grid), len(grid[0])
	for i, to := range points {
		from := points[max(i-1, 0)]
		steps := math.Ceil(max(math.Abs(to.X-from.X)*float64(width), math.Abs(to.Y-from.Y)*float64(height), 1))
		for step := range int(steps) + 1 {
			part := float64(step) / steps
			grid[cell(1-from.Y-part*(to.Y-from.Y), height)][cell(from.X+part*(to.X-from.X), width)] = mark
		}
	}
}

// horizontalAxis returns the axis and the line of labels under it. A label that
// would touch the one before it is left out.
func horizontalAxis(ticks []tick, width int) (rule, labels string) {
	line := slices.Repeat([]rune{'─'}, width)
	for _, t := range ticks {
		at := cell(t.at, width)
		line[at] = '┬'
		if start := max(min(at-len(t.label)/2, width-len(t.label)), 0); labels == "" || start > len(labels) {
			labels += strings.Repeat(" ", start-len(labels)) + t.label
		}
	}
	return string(line), labels
}
