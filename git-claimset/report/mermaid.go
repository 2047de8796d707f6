package report

import (
	"fmt"
	"strings"
	"unicode"

	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/prose"
)

// labelWidth is how many characters of an event's content a drawing shows.
const labelWidth = 60

// A Drawing is the overview of a graph. Its text is a Mermaid flowchart.
type Drawing struct {
	Nodes []DrawnNode  `json:"nodes"`
	Edges []graph.Edge `json:"edges"`
}

// A DrawnNode is an event in a drawing.
type DrawnNode struct {
	Item
	Type  event.Type   `json:"type"`
	Marks []graph.Mark `json:"marks"`
}

// Draw returns the overview of g.
func Draw(g *graph.Graph) Drawing {
	part := g.Overview()
	return Drawing{Edges: part.Edges, Nodes: convert(part.Nodes, func(e *event.Event) DrawnNode {
		node := DrawnNode{itemOf(g.Record, e), e.Type, g.Standing(e.ID).Marks()}
		if f := g.Finding(e.ID); f != nil {
			node.Text = fmt.Sprintf("%s %s: %s", f.Hypothesis, f.Outcome, f.Rank)
		}
		return node
	})}
}

// Lines returns the flowchart.
func (d Drawing) Lines() []string {
	l := lines{"flowchart BT", "  classDef trouble stroke:#d1242f,stroke-width:3px"}
	names := map[event.ID]string{} // generated, since an ID could hold Mermaid syntax
	for i, node := range d.Nodes {
		names[node.ID] = fmt.Sprint("n", i+1)
		label, class := mermaidText(string(node.ID)+" "+prose.Brief(node.Text, labelWidth)), ""
		if len(node.Marks) > 0 {
			label, class = label+"<br>"+event.Join(node.Marks, ", "), ":::trouble"
		}
		l.add("  %s"+mermaidShape(node.Type)+"%s", names[node.ID], `"`+label+`"`, class)
	}
	for _, edge := range d.Edges {
		arrow := "-.->"
		if edge.Relation.Bears() {
			arrow = "-->"
		}
		l.add("  %s %s|%s| %s", names[edge.From], arrow, edge.Relation, names[edge.To])
	}
	return l
}

func mermaidShape(t event.Type) string {
	switch t {
	case event.TypeQuestion, event.TypeHypothesis:
		return "([%s])"
	case event.TypeStatus:
		return "[[%s]]"
	case event.TypeDecision:
		return "{{%s}}"
	case event.TypeSource, event.TypeArtefact:
		return "[(%s)]"
	}
	return "[%s]"
}

// mermaidText escapes every character that Mermaid could read as its own
// syntax, Markdown or HTML.
func mermaidText(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.L, unicode.N) || strings.ContainsRune(" .,-+=?!'/()", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}
