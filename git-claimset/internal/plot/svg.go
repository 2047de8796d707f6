package plot

import (
	"encoding/xml"
	"fmt"
	"strings"

	"claimset/git-claimset/prose"
)

// The dimensions of the drawing, in pixels.
const (
	svgWidth              = 640
	plotLeft, plotTop     = 72, 28
	plotWidth, plotHeight = 540, 260
	keyTop, keyRowHeight  = plotTop + plotHeight + 56, 18
	maxLabel              = 76 // characters
)

// strokes differ in dashes as well as colour, for print and for colour-blind readers.
var strokes = [MaxLines]struct{ colour, dashes string }{
	{"#0072b2", "none"}, {"#d55e00", "7 3"}, {"#009e73", "2 3"}, {"#cc79a7", "9 3 2 3"},
	{"#e69f00", "none"}, {"#56b4e9", "7 3"}, {"#8c6bb1", "2 3"}, {"#888888", "9 3 2 3"},
}

// SVG draws the chart as an svg element, which can be saved as a file or put in a
// page. It has no script or style sheet, and its text takes the colour around it.
// It is "" if there is no point to draw.
func (c Chart) SVG() string {
	l, ok := c.layOut(plotWidth)
	if !ok {
		return ""
	}
	var b strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	x := func(at float64) float64 { return plotLeft + at*plotWidth }
	y := func(at float64) float64 { return plotTop + (1-at)*plotHeight }
	const gridLine = `<path d="M%.1f %.1f%s%d" stroke="currentColor" stroke-opacity=".15"/>`
	text := func(x, y float64, anchor, words string) {
		add(`<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, x, y, anchor, escape(words))
	}

	add(`<svg xmlns="http://www.w3.org/2000/svg" class="chart" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" role="img" font-family="sans-serif" font-size="12" fill="currentColor">`,
		svgWidth, keyTop+keyRowHeight*len(c.Lines))
	add(`<title>%s by %s</title>`, escape(c.Y), escape(c.X))
	for _, t := range l.yTicks {
		add(gridLine, x(0), y(t.at), "h", plotWidth)
		text(x(0)-6, y(t.at)+4, "end", t.label)
	}
	for _, t := range l.xTicks {
		add(gridLine, x(t.at), y(1), "v", plotHeight)
		text(x(t.at), y(0)+16, "middle", t.label)
	}
	text(x(0), y(1)-12, "start", c.Y)
	text(x(0.5), y(0)+34, "middle", c.X)
	for i, points := range l.lines {
		s := strokes[i%len(strokes)]
		stroke := fmt.Sprintf(`fill="none" stroke="%s" stroke-width="1.75" stroke-linejoin="round" stroke-dasharray="%s"`, s.colour, s.dashes)
		pairs := make([]string, len(points))
		for j, p := range points {
			pairs[j] = fmt.Sprintf("%.1f,%.1f", x(p.X), y(p.Y))
		}
		add(`<polyline points="%s" %s/>`, strings.Join(pairs, " "), stroke)
		if n := len(points); n > 0 { // also makes a curve of one point visible
			add(`<circle cx="%.1f" cy="%.1f" r="2.5" fill="%s"/>`, x(points[n-1].X), y(points[n-1].Y), s.colour)
		}
		row := float64(keyTop + i*keyRowHeight)
		add(`<path d="M%d %.1fh28" %s/>`, plotLeft, row-4, stroke)
		text(x(0)+36, row, "start", c.Lines[i].Label)
	}
	add(`</svg>`)
	return b.String()
}

func escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(prose.Brief(text, maxLabel))) // writing to a strings.Builder cannot fail
	return b.String()
}
