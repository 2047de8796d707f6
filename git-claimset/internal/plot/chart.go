package plot

import (
	"math"
	"slices"

	"claimset/git-claimset/prose"
)

// A Point is one value of a curve.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// A Line is a labelled curve. Its points are finite.
type Line struct {
	Label  string  `json:"label"`
	Points []Point `json:"points"`
}

// A Chart overlays curves on one pair of axes.
type Chart struct {
	X     string `json:"x"`
	Y     string `json:"y"`
	Lines []Line `json:"curves"`
	// LogY asks for a logarithmic vertical axis, which leaves out values that are not positive.
	LogY bool
}

// Undrawable counts the points that a logarithmic axis leaves out, and reports
// whether that is all of them.
func (c Chart) Undrawable() (n int, all bool) {
	total := 0
	for _, line := range c.Lines {
		for _, p := range line.Points {
			if total++; c.LogY && p.Y <= 0 {
				n++
			}
		}
	}
	return n, n == total
}

// A tick is a labelled position on an axis, from 0 to 1.
type tick struct {
	at    float64
	label string
}

// A layout is a chart with every position scaled to run from 0 to 1.
type layout struct {
	xTicks, yTicks []tick
	lines          [][]Point
}

// layOut scales a chart for a drawing that is columns wide. It reports false if
// there is no point to draw.
func (c Chart) layOut(columns int) (l layout, ok bool) {
	low, high := Point{math.Inf(1), math.Inf(1)}, Point{math.Inf(-1), math.Inf(-1)}
	for _, line := range c.Lines {
		points := slices.Clone(line.Points)
		if c.LogY {
			points = slices.DeleteFunc(points, func(p Point) bool { return p.Y <= 0 })
		}
		for i := range points {
			p := &points[i]
			if c.LogY {
				p.Y = math.Log10(p.Y)
			}
			low, high = Point{min(low.X, p.X), min(low.Y, p.Y)}, Point{max(high.X, p.X), max(high.Y, p.Y)}
		}
		l.lines = append(l.lines, points)
	}
	if low.X > high.X {
		return l, false
	}
	x, y := AxisOver(low.X, high.X), AxisOver(low.Y, high.Y)
	yLabel := y.Label
	if c.LogY {
		y, yLabel = powersOfTen(low.Y, high.Y), func(power float64) string { return prose.Number(math.Pow(10, power)) }
	}
	l.xTicks, l.yTicks = ticks(x, x.Label), ticks(y, yLabel)
	for i, points := range l.lines {
		for j, p := range points {
			points[j] = Point{x.Fraction(p.X), y.Fraction(p.Y)}
		}
		l.lines[i] = thin(points, columns)
	}
	return l, true
}

// powersOfTen returns an axis of whole exponents that covers low to high.
func powersOfTen(low, high float64) (a Axis) {
	const maxSteps = 6
	low = math.Floor(low)
	step := max(math.Ceil((high-low)/maxSteps), 1)
	for a.Ticks = []float64{low}; len(a.Ticks) < 2 || low < high; {
		low += step
		a.Ticks = append(a.Ticks, low)
	}
	return a
}

func ticks(a Axis, label func(float64) string) []tick {
	all := make([]tick, len(a.Ticks))
	for i, x := range a.Ticks {
		all[i] = tick{a.Fraction(x), label(x)}
	}
	return all
}

// thin keeps the first, lowest, highest and last of the consecutive points that
// fall in one column. The drawing looks the same, spikes included, and stays small.
func thin(points []Point, columns int) (kept []Point) {
	column := func(i int) int { return int(points[i].X * float64(columns)) }
	for start, end := 0, 0; start < len(points); start = end {
		lowest, highest := start, start
		for ; end < len(points) && column(end) == column(start); end++ {
			if points[end].Y < points[lowest].Y {
				lowest = end
			} else if points[end].Y > points[highest].Y {
				highest = end
			}
		}
		for _, i := range slices.Compact([]int{start, min(lowest, highest), max(lowest, highest), end - 1}) {
			kept = append(kept, points[i])
		}
	}
	return kept
}
