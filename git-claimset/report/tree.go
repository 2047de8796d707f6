package report

import (
	"cmp"
	"fmt"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/prose"
)

// maxIndent is the depth beyond which a tree's lines are indented no further.
const maxIndent = 32

// A Tree is an event with what it rests on, or with what rests on it.
type Tree struct {
	ID   event.ID   `json:"id"`
	Type event.Type `json:"type"`
	// Relation is the kind of edge that leads to this event.
	Relation graph.Relation `json:"relation,omitempty"`
	Text     string         `json:"text"`
	Marks    []graph.Mark   `json:"marks"`
	// Remarks say in words what is wrong, and what the branches leave out.
	Remarks []string       `json:"remarks,omitempty"`
	Finding *graph.Finding `json:"finding,omitempty"`
	event.Code
	Data []DataFile `json:"data,omitempty"`
	// Repeated is set where the event's branches are given earlier in the tree.
	Repeated bool   `json:"repeated,omitempty"`
	Branches []Tree `json:"branches"`

	downward bool
}

// A DataFile is a file that a run declared, or that a source or artefact holds.
type DataFile struct {
	Path    string     `json:"path"`
	Hash    canon.Hash `json:"hash"`
	Changed bool       `json:"changed"`
}

type treeBuilder struct {
	*graph.Graph
	visited map[event.ID]bool
}

// Why returns the tree of what id rests on. The record must hold id.
func Why(g *graph.Graph, id event.ID) Tree {
	t := treeBuilder{g, map[event.ID]bool{}}.why(graph.Edge{To: id})
	for _, cause := range g.Standing(id).BasisChanged {
		t.Remarks = append(t.Remarks, cause.Text)
	}
	if len(t.Branches)+len(t.Data) == 0 && t.CodeVersion == "" {
		t.Remarks = append(t.Remarks, "rests on nothing in the record")
	}
	return t
}

// Impact returns the tree of what rests on id. The record must hold id.
func Impact(g *graph.Graph, id event.ID) Tree {
	t := treeBuilder{g, map[event.ID]bool{}}.impact(id, "")
	if len(g.Dependants(id)) == 0 {
		t.Remarks = append(t.Remarks, "nothing rests on it")
	}
	return t
}

func (g treeBuilder) node(id event.ID, relation graph.Relation) Tree {
	e := g.Record.Latest(id)
	standing := g.Standing(e.ID)
	t := Tree{ID: e.ID, Type: e.Type, Relation: relation, Text: Describe(g.Record, e), Marks: standing.Marks(), Repeated: g.visited[e.ID]}
	if g.visited[e.ID] = true; t.Repeated {
		return t
	}
	for _, cause := range standing.Fallen {
		t.Remarks = append(t.Remarks, cause.Text)
	}
	if run := event.As[event.Run](e); run != nil && run.Imported() {
		t.Remarks = append(t.Remarks, "imported: nothing shows that code made its numbers")
	}
	if successor := g.Successor(e.ID); successor != "" {
		t.Remarks = append(t.Remarks, "has given way to "+string(successor))
	}
	return t
}

func (g treeBuilder) why(reached graph.Edge) Tree {
	t := g.node(reached.To, reached.Relation)
	if t.Repeated {
		return t
	}
	g.describe(&t)
	for _, edge := range g.Basis(t.ID) {
		t.Branches = append(t.Branches, g.why(edge))
	}
	if results := g.Record.Results(t.ID); reached.Whole() && len(results) > 0 {
		t.Remarks = append(t.Remarks, "stands for its "+resultRange(results))
		for _, result := range results {
			for _, cause := range g.Fallen(result.ID) {
				t.Remarks = append(t.Remarks, cause.Text)
			}
		}
	}
	return t
}

// describe adds the event's code and data or, for a finding, its strength.
func (g treeBuilder) describe(t *Tree) {
	e := g.Record.Get(t.ID)
	switch b := e.Body().(type) {
	case *event.Status:
		t.Finding = g.Finding(t.ID)
	case *event.Plan:
		t.Code = b.Code
	case *event.Run:
		t.Code = b.Code
		for _, file := range b.Data {
			t.Data = append(t.Data, DataFile{file.Path, file.Hash, g.PresentHash(e, file) != file.Hash})
		}
		if b.CodeVersion == "" {
			t.Remarks = append(t.Remarks, "no commit recorded")
		}
		if len(b.Data) == 0 {
			t.Remarks = append(t.Remarks, "no data declared")
		}
	case *event.Source:
		t.Data = convert(b.Files, func(file event.File) DataFile { return DataFile{Path: file.Path, Hash: file.Hash} })
	case *event.Artefact:
		if b.Hash != "" {
			t.Data = []DataFile{{Path: b.PathOrURI, Hash: b.Hash}}
		}
	}
}

func (g treeBuilder) impact(id event.ID, relation graph.Relation) Tree {
	t := g.node(id, relation)
	if t.downward = true; t.Repeated {
		return t
	}
	unused := 0
	for _, edge := range g.Dependants(id) {
		if relation == graph.ProducedBy && edge.Whole() {
			continue // it is shown under the run
		}
		citesResult := func(further graph.Edge) bool { return further.To == edge.From }
		if edge.Relation == graph.ProducedBy && !slices.ContainsFunc(g.Dependants(edge.From), citesResult) {
			unused++
			continue
		}
		t.Branches = append(t.Branches, g.impact(edge.From, edge.Relation))
	}
	if unused > 0 {
		t.Remarks = append(t.Remarks, "has "+prose.Count(unused, "result")+" that nothing cites by name")
	}
	return t
}

func resultRange(results []*event.Event) string {
	text := prose.Count(len(results), "result")
	switch n := len(results); n {
	case 0:
		return text
	case 1:
		return fmt.Sprintf("%s (%s)", text, results[0].ID)
	default:
		return fmt.Sprintf("%s (%s to %s)", text, results[0].ID, results[n-1].ID)
	}
}

// Lines returns the tree as text.
func (t Tree) Lines() []string {
	var l lines
	t.draw(&l, "", "", 0)
	return l
}

func (t Tree) draw(l *lines, first, rest string, depth int) {
	head := string(t.ID)
	if t.Relation != "" && !t.downward {
		head = string(t.Relation) + " " + head
	}
	if len(t.Marks) > 0 {
		head += " [" + event.Join(t.Marks, ", ") + "]"
	}
	if t.Repeated {
		l.add("%s%s (see above)", first, head)
		return
	}
	l.add("%s%s %s", first, head, t.Text)
	if len(t.Branches) > 0 {
		l.each(rest+"│  ", t.details())
	} else {
		l.each(rest+"   ", t.details())
	}
	for i, branch := range t.Branches {
		stem, below := "├─ ", "│  "
		if i == len(t.Branches)-1 {
			stem, below = "└─ ", "   "
		}
		if depth >= maxIndent {
			below = ""
		}
		branch.draw(l, rest+stem, rest+below, depth+1)
	}
}

func (t Tree) details() lines {
	var l lines
	if t.Finding != nil {
		l.add("%s", Strength(*t.Finding))
		for _, rerun := range t.Finding.Reruns {
			outcome := "does not agree"
			if rerun.Agrees {
				outcome = "agrees"
			} else if rerun.Void {
				outcome = "says nothing"
			}
			l.add("rerun %s of %s (%s) %s", rerun.Run, rerun.Of, rerun.Differs, outcome)
		}
	}
	if t.CodeVersion != "" {
		l.add("code %s%s", t.CodeVersion, when(t.IsDirty(), " with uncommitted changes"))
	}
	for _, file := range t.Data {
		l.add("data %s %s%s", file.Path, cmp.Or(file.Hash, "(no hash)"), when(file.Changed, " (changed since)"))
	}
	return append(l, t.Remarks...)
}

// when returns text if the condition holds, and otherwise nothing.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
