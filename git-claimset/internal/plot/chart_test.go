package plot

import (
	"encoding/xml"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	c := Chart{X: "step", Y: "loss", Lines: []Line{{"falls", []Point{{0, 2}, {2, 0}}}, {"flat", []Point{{0, 1}, {2, 1}}}}}
	want := `loss
2 ┤**
  │  ***
1 ┤ooooo***ooooo
  │        ***
0 ┤           **
  └┬─────┬─────┬
   0     1     2
            step
* falls (last: 0)
o flat (last: 1)`
	if got := strings.Join(c.Text(16, 5), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSVGKeepsLabelsAsTextAndSpikesVisible(t *testing.T) {
	const label = `</text><script>alert(1)</script> & "x"`
	points := make([]Point, 100_000)
	for i := range points {
		points[i] = Point{float64(i), 1}
	}
	points[54_321].Y = 10
	svg := Chart{X: "step", Y: "a\x00b", Lines: []Line{{label, points}}}.SVG()
	var parsed struct {
		Texts []string `xml:"text"`
		Line  struct {
			Points string `xml:"points,attr"`
		} `xml:"polyline"`
	}
	if err := xml.Unmarshal([]byte(svg), &parsed); err != nil || !slices.Contains(parsed.Texts, label) {
		t.Errorf("the texts are %q, %v", parsed.Texts, err)
	}
	if len(svg) > 50_000 || strings.Count(parsed.Line.Points, ",28.0") != 1 {
		t.Errorf("%d bytes, and the line does not reach the top once", len(svg))
	}
}

func TestLogAxis(t *testing.T) {
	l, _ := Chart{LogY: true, Lines: []Line{{"", []Point{{0, 100}, {1, 0}, {2, 10}, {4, 1}}}}}.layOut(100)
	if want := []tick{{0, "1"}, {0.5, "10"}, {1, "100"}}; !slices.Equal(l.yTicks, want) {
		t.Errorf("the ticks are %v", l.yTicks)
	}
	if want := []Point{{0, 1}, {0.5, 0.5}, {1, 0}}; !slices.Equal(l.lines[0], want) {
		t.Errorf("the points are %v", l.lines[0])
	}
}

func TestAnyNumbersCanBeDrawn(t *testing.T) {
	numbers := []float64{-math.MaxFloat64, -1, 0, 5e-324, 1, math.MaxFloat64}
	for _, a := range numbers {
		for _, b := range numbers {
			for _, log := range []bool{false, true} {
				c := Chart{LogY: log, Lines: []Line{{"", []Point{{a, a}, {b, b}}}}}
				drawable := !log || max(a, b) > 0
				if svg := c.SVG(); strings.Contains(svg, "NaN") || (svg != "") != drawable || (c.Text(40, 10) != nil) != drawable {
					t.Errorf("%g to %g, log %v:\n%s", a, b, log, svg)
				}
			}
		}
	}
}
