// Package graph reads a record as evidence: what depends on what, how strong each
// finding is, and what needs a second look. Nothing here is stored, and nothing
// alters a verdict.
//
// The nodes are events, each known by the ID of its latest version. Edges are
// found when they are asked for, so assessing a study's findings does not read
// the thousands of results that none of them depends on.
package graph

import (
	"cmp"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// Files is what the graph must know beyond the logs. Each method returns ""
// where it cannot tell.
type Files interface {
	// DataHash returns the present hash of a file that a run declared as data.
	DataHash(path string) canon.Hash
	// KeptHash returns the present hash of a file in the lab's folder.
	KeptHash(path string) canon.Hash
	// Blob returns the git object ID of a file in a commit of the code.
	Blob(commit, path string) string
}

type noFiles struct{}

func (noFiles) DataHash(string) canon.Hash { return "" }
func (noFiles) KeptHash(string) canon.Hash { return "" }
func (noFiles) Blob(string, string) string { return "" }

// A Graph is a view of a record, which must not grow while the graph is in use.
// It is not safe for concurrent use.
type Graph struct {
	Record *record.Record

	files  Files
	checks map[event.ID][]*event.Event  // by target
	void   map[event.ID]*record.Voiding // by plan, and by deciding run

	retracted map[event.ID]record.Retraction // by run
	links     record.Links

	// These are filled as they are needed.
	basis      map[event.ID][]Edge
	dependants map[event.ID][]Edge
	producers  map[canon.Hash][]*event.Event
	declared   map[string]canon.Hash
	changes    map[event.ID][]Cause
	supported  map[event.ID]bool
}

// New returns the graph of r. Files may be nil.
func New(r *record.Record, files Files) *Graph {
	if files == nil {
		files = noFiles{}
	}
	g := &Graph{
		Record: r, files: files, retracted: r.Retractions(), links: r.Links(),
		checks: map[event.ID][]*event.Event{}, void: map[event.ID]*record.Voiding{},
		basis: map[event.ID][]Edge{}, changes: map[event.ID][]Cause{}, supported: map[event.ID]bool{},
	}
	for _, e := range r.Current(event.TypeCheck) {
		if check := event.As[event.Check](e); check != nil {
			target := g.node(check.Target)
			g.checks[target] = append(g.checks[target], e)
		}
	}
	g.indexVoids()
	return g
}

// node returns the ID of the latest version of id, or "" if there is no such event.
func (g *Graph) node(id event.ID) event.ID {
	if e := g.Record.Latest(id); e != nil {
		return e.ID
	}
	return ""
}

// A Part is a set of events with the edges among them.
type Part struct {
	Nodes []*event.Event // in the order of the log
	Edges []Edge
}

// Overview returns the part of the graph that is worth drawing: the questions,
// hypotheses, plans and deciding runs, the findings, assumptions and decisions,
// and all that these depend on.
func (g *Graph) Overview() Part {
	r := g.Record
	roots := slices.Concat(r.Current(event.TypeQuestion), r.Current(event.TypeHypothesis), r.Current(event.TypePlan),
		g.findings(), r.Current(event.TypeAssumption), r.Current(event.TypeDecision))
	for _, t := range r.Tests() {
		roots = append(roots, t.Runs...)
	}
	var part Part
	drawn := map[event.ID]bool{}
	for _, id := range g.upstream(event.IDs(roots), nil) {
		drawn[id] = true
		part.Nodes = append(part.Nodes, r.Get(id))
	}
	slices.SortFunc(part.Nodes, func(a, b *event.Event) int {
		return cmp.Or(r.Position(r.Root(a.ID))-r.Position(r.Root(b.ID)), event.Compare(a.ID, b.ID)) // rows share their run's place
	})
	for _, e := range part.Nodes {
		for _, edge := range slices.Concat(g.Basis(e.ID), g.Context(e.ID)) {
			if drawn[edge.To] {
				part.Edges = append(part.Edges, edge)
			}
		}
	}
	return part
}

// upstream returns ids and all that they depend on, nearest first. It does not follow
// the edges of an event for which stop returns true. Stop may be nil.
func (g *Graph) upstream(ids []event.ID, stop func(event.ID) bool) []event.ID {
	var found []event.ID
	seen := map[event.ID]bool{}
	add := func(id event.ID) {
		if id = g.node(id); id != "" && !seen[id] {
			seen[id] = true
			found = append(found, id)
		}
	}
	for _, id := range ids {
		add(id)
	}
	for i := 0; i < len(found); i++ {
		if stop != nil && stop(found[i]) {
			continue
		}
		for _, edge := range g.Basis(found[i]) {
			add(edge.To)
		}
	}
	return found
}
