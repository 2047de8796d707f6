package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/prose"
)

// The dimensions of the drawing, in pixels.
const (
	nodeWidth, nodeHeight = 128, 52
	gutter, rowGap        = 28, 14
	headingHeight         = 26
	lineLength            = 20 // in characters
)

// A drawing lays the evidence graph out in columns, from the questions on the
// left to what their answers rest on.
type drawing struct {
	Width, Height         int
	NodeWidth, NodeHeight int
	Headings              []heading
	Nodes                 []*node
	Arrows                []arrow
	More                  int
}

type heading struct {
	Text string
	X    int
}

type node struct {
	ID    event.ID
	Tone  string
	Tag   string // its first warning mark, or else its outcome
	Lines [2]string
	Title string
	X, Y  int

	column int
}

type arrow struct {
	graph.Edge
	Path string
	// Back says that the path is drawn from To to From.
	Back bool
}

var columnHeadings = [...]string{"Questions", "Hypotheses", "Conclusions", "Evidence", "Runs", "Plans and data"}

func columnOf(t event.Type) int {
	switch t {
	case event.TypeQuestion:
		return 0
	case event.TypeHypothesis:
		return 1
	case event.TypeStatus, event.TypeDecision, event.TypeAssumption:
		return 2
	case event.TypeRun:
		return 4
	case event.TypePlan, event.TypeSource, event.TypeArtefact:
		return 5
	}
	return 3
}

// A layout gives each node the first free row of its column, at or below the
// node that leads to it. So each line of argument reads across.
type layout struct {
	*page
	events map[event.ID]*event.Event
	right  map[event.ID][]*event.Event // the neighbours in later columns
	placed map[event.ID]*node
	free   [len(columnHeadings)]int
	nodes  []*node
}

func (p *page) drawing() drawing {
	part := p.Graph.Overview()
	l := layout{page: p, events: map[event.ID]*event.Event{}, right: map[event.ID][]*event.Event{}, placed: map[event.ID]*node{}}
	for _, e := range part.Nodes {
		l.events[e.ID] = e
	}
	edges := slices.DeleteFunc(part.Edges, p.implied)
	for _, edge := range edges {
		from, to := l.events[edge.From], l.events[edge.To]
		if columnOf(from.Type) > columnOf(to.Type) {
			from, to = to, from
		}
		if columnOf(from.Type) < columnOf(to.Type) && edge.Relation != graph.MotivatedBy {
			l.right[from.ID] = append(l.right[from.ID], to)
		}
	}
	slices.SortStableFunc(part.Nodes, func(a, b *event.Event) int { return cmp.Compare(columnOf(a.Type), columnOf(b.Type)) })
	for _, e := range part.Nodes {
		l.place(e, 0)
	}

	d := drawing{NodeWidth: nodeWidth, NodeHeight: nodeHeight, Nodes: l.nodes, More: len(part.Nodes) - len(l.nodes), Height: rowY(slices.Max(l.free[:]))}
	var x [len(columnHeadings)]int
	for column, text := range columnHeadings {
		if x[column] = d.Width; l.free[column] > 0 {
			d.Headings = append(d.Headings, heading{text, d.Width})
			d.Width += nodeWidth + gutter
		}
	}
	for _, n := range d.Nodes {
		n.X = x[n.column]
	}
	for _, edge := range edges {
		if from, to := l.placed[edge.From], l.placed[edge.To]; from != nil && to != nil {
			d.Arrows = append(d.Arrows, arrowOf(edge, from, to))
		}
	}
	return d
}

// implied reports whether an edge would only repeat the path from a hypothesis,
// through its verdict and run, to their plan.
func (p *page) implied(edge graph.Edge) bool {
	if edge.Relation != graph.Tests {
		return edge.Relation == graph.Follows
	}
	t := p.Record.Test(edge.From)
	return t.Verdict(edge.To).Recorded != nil
}

func rowY(row int) int { return headingHeight + row*(nodeHeight+rowGap) }

func (l *layout) place(e *event.Event, row int) {
	if l.placed[e.ID] != nil || len(l.nodes) >= l.budget.items()/2 {
		return
	}
	column := columnOf(e.Type)
	row = max(row, l.free[column])
	// Keep a node in the same row as the first node that it leads to.
	for next := e; len(l.right[next.ID]) > 0 && l.placed[l.right[next.ID][0].ID] == nil; {
		next = l.right[next.ID][0]
		row = max(row, l.free[columnOf(next.Type)])
	}
	n := l.node(e)
	n.Y, l.free[column] = rowY(row), row+1
	l.placed[e.ID], l.nodes = n, append(l.nodes, n)
	for _, next := range l.right[e.ID] {
		l.place(next, row)
	}
}

// asRun returns the version of a plan or a hypothesis that was tested, which may not
// be its latest. It returns any other event as it is.
func (p *page) asRun(e *event.Event) *event.Event {
	r := p.Record
	if t := r.Test(e.ID); t != nil {
		return t.Version
	}
	h := p.hypotheses[r.Root(e.ID)]
	if h == nil {
		return e
	}
	if ruling := h.standing(h.Badge.Standing); ruling != nil {
		return cmp.Or(r.AsOf(e.ID, ruling.Test.Plan), e)
	}
	return cmp.Or(h.Tested, e)
}

func (p *page) node(latest *event.Event) *node {
	e := p.asRun(latest)
	n := &node{ID: e.ID, Title: prose.Brief(p.gist(e), 300), column: columnOf(e.Type)}
	text := n.Title
	switch b := e.Body().(type) {
	case *event.Status:
		if n.Tone, n.Tag = p.statusBadge(b).Tone, words(b.To); n.Tone == toneVoid {
			n.Tag = "void"
		}
		if f := p.findings[e.ID]; f != nil {
			text = f.Rank.String()
		}
	case *event.Result:
		if !p.repeatsWithheld(e) {
			n.Tag, text = prose.Value(b.Value, p.thresholdsOf(e.ID)...), cmp.Or(event.Pairs(b.Conditions.Object()), b.Name())
		}
	case *event.Run:
		n.Tag, text = string(b.Label), b.CommandLine()
		if b.Imported() {
			n.Tag = "imported"
		}
	case *event.Plan:
		if text = b.Design; p.Record.Test(e.ID).Void() != nil {
			n.Tone, n.Tag = toneVoid, "void"
		}
	case *event.Decision, *event.Assumption:
		n.Tag = string(e.Type)
	}
	if e != latest {
		n.Tone, n.Tag = "warn", "since changed"
	}
	if marks := p.Graph.Standing(e.ID).Marks(); len(marks) > 0 && n.Tone != toneVoid {
		n.Tone, n.Tag = "warn", string(marks[0])
	}
	n.Tag = prose.Brief(n.Tag, max(lineLength-len(n.ID)-2, 4))
	n.Lines = wrap(text)
	return n
}

// thresholdsOf returns what the tests' rules compare a result with.
func (p *page) thresholdsOf(result event.ID) (all []float64) {
	for _, t := range p.Tests.Items {
		for _, plot := range t.Plots.Items {
			for _, e := range plot.Estimates {
				if e.Result == result {
					all = append(all, e.limits()...)
				}
			}
		}
	}
	return all
}

// wrap breaks text into the two lines of a node.
func wrap(text string) [2]string {
	text = prose.Brief(text, 3*lineLength)
	line := fmt.Sprintf("%.*s", lineLength, text)
	if space := strings.LastIndexByte(line, ' '); line != text && space > lineLength/3 {
		line = line[:space]
	}
	return [2]string{line, prose.Brief(text[len(line):], lineLength)}
}

// arrowOf routes an edge through the gutters and the gaps between rows, so that
// it passes behind no node.
func arrowOf(edge graph.Edge, from, to *node) arrow {
	edge.From, edge.To = from.ID, to.ID
	a := arrow{Edge: edge, Back: from.X > to.X}
	if a.Back {
		from, to = to, from
	}
	x, y := from.X+nodeWidth, from.Y+nodeHeight/2
	a.Path = fmt.Sprintf("M%d %d", x, y)
	bend := func(toX, toY int) {
		a.Path += fmt.Sprintf("C%d %d %d %d %d %d", x+gutter/2, y, toX-gutter/2, toY, toX, toY)
		x, y = toX, toY
	}
	switch end := to.Y + nodeHeight/2; to.X {
	case from.X:
		a.Path += fmt.Sprintf("C%d %d %d %d %d %d", x+gutter, y, x+gutter, end, x, end)
	case x + gutter:
		bend(to.X, end)
	default:
		bend(x+gutter, to.Y-rowGap/2)
		x = to.X - gutter
		a.Path += fmt.Sprintf("H%d", x)
		bend(to.X, end)
	}
	return a
}
