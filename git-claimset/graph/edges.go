package graph

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A Relation says what one event is to another. It reads as a verb between them.
type Relation string

// The relations by which one event depends on another. A fault in To puts From at risk.
const (
	Cites      Relation = "cites"       // a status, note, assumption or planned estimate, and its evidence
	Follows    Relation = "follows"     // a verdict, and its plan
	SettledBy  Relation = "settled by"  // a hypothesis, and a finding that gives its standing
	BasedOn    Relation = "based on"    // a decision, and what prompted it
	ProducedBy Relation = "produced by" // a result, and its run
	Reads      Relation = "reads"       // a run, and the run, source or artefact that holds its data
	Requires   Relation = "requires"    // a hypothesis or its finding, and a hypothesis that is its premise
)

// The relations that only give context.
const (
	Answers     Relation = "answers"      // a hypothesis or an estimation plan, and its question
	MotivatedBy Relation = "motivated by" // a hypothesis, and what prompted it
	Tests       Relation = "tests"        // a plan, and a hypothesis
	Executes    Relation = "executes"     // a run, and its plan
	Voids       Relation = "voids"        // a decision, and the plan that it sets aside
)

// Bears reports whether the relation is a dependency, rather than context.
func (r Relation) Bears() bool {
	return r != Answers && r != MotivatedBy && r != Tests && r != Executes && r != Voids
}

// An Edge says that From has a relation to To.
type Edge struct {
	From     event.ID `json:"from"`
	Relation Relation `json:"relation"`
	To       event.ID `json:"to"`
}

// edges collects the edges that leave one event.
type edges struct {
	graph *Graph
	from  event.ID
	list  []Edge
	seen  map[event.ID]bool
}

func (g *Graph) edgesFrom(id event.ID) *edges {
	return &edges{graph: g, from: id, seen: map[event.ID]bool{id: true, "": true}}
}

func (s *edges) add(relation Relation, ids ...event.ID) {
	for _, id := range ids {
		if id = s.graph.node(id); !s.seen[id] {
			s.seen[id] = true
			s.list = append(s.list, Edge{s.from, relation, id})
		}
	}
}

// cite is add for evidence. If both a run and one of its results are cited, only
// the result gets an edge.
func (s *edges) cite(relation Relation, ids ...event.ID) {
	r, narrowed := s.graph.Record, map[event.ID]bool{}
	for _, id := range ids {
		if run := r.RunOf(id); run != id {
			narrowed[run] = true
		}
	}
	s.add(relation, slices.DeleteFunc(slices.Clone(ids), func(id event.ID) bool { return narrowed[id] })...)
}

// Whole reports whether the edge cites a whole run, and so all its results.
func (e Edge) Whole() bool {
	return (e.Relation == Cites || e.Relation == BasedOn) && e.To.Type() == event.TypeRun
}

// Basis returns the edges to what id depends on directly.
func (g *Graph) Basis(id event.ID) []Edge {
	e := g.Record.Latest(id)
	if e == nil {
		return nil
	}
	if known, ok := g.basis[e.ID]; ok {
		return known
	}
	s := g.edgesFrom(e.ID)
	if e.Type == event.TypeResult {
		s.add(ProducedBy, g.Record.RunOf(e.ID))
		return s.list
	}
	switch b := e.Body().(type) {
	case *event.Status:
		s.cite(Cites, slices.Concat(b.Evidence, g.boundResults(b))...)
		s.add(Follows, b.Plan)
		if b.To.IsOutcome() {
			s.add(Requires, g.links.Targets(g.node(b.Target), record.Requires)...)
		}
	case *event.Hypothesis:
		s.add(SettledBy, event.IDs(g.currentFindings(e.ID))...)
		s.add(Requires, g.links.Targets(e.ID, record.Requires)...)
	case *event.Decision:
		s.cite(BasedOn, b.PromptedBy...)
	case *event.Plan:
		s.cite(Cites, estimateEvidence(g.Record.Test(e.ID))...)
	case *event.Assumption:
		s.cite(Cites, b.CheckEvidence)
	case *event.Note:
		s.cite(Cites, slices.DeleteFunc(slices.Clone(b.RefersTo), func(id event.ID) bool { return g.Record.RunOf(id) == "" })...)
	case *event.Run:
		for _, file := range b.Data {
			s.add(Reads, g.producer(file.Hash, e.ID))
		}
	}
	g.basis[e.ID] = s.list
	return s.list
}

// Context returns the edges from id that are not dependencies, such as that from a
// plan to its hypothesis.
func (g *Graph) Context(id event.ID) []Edge {
	e := g.Record.Latest(id)
	if e == nil || e.Type == event.TypeResult {
		return nil
	}
	s := g.edgesFrom(e.ID)
	switch b := e.Body().(type) {
	case *event.Hypothesis:
		s.add(Answers, b.Question)
		s.add(MotivatedBy, b.PromptedBy...)
	case *event.Plan:
		s.add(Tests, b.Hypotheses...)
		s.add(Answers, b.Question)
	case *event.Decision:
		if b.Void != nil {
			s.add(Voids, b.Void.Plan)
		}
	case *event.Run:
		s.add(Executes, b.Plan)
	}
	return s.list
}

// Dependants returns the edges from the events that depend directly on id.
func (g *Graph) Dependants(id event.ID) []Edge {
	r := g.Record
	if g.dependants == nil {
		g.dependants = map[event.ID][]Edge{}
		for _, e := range r.Events() {
			if e.Type != event.TypeResult && r.Root(e.ID) == e.ID {
				for _, edge := range g.Basis(e.ID) {
					g.dependants[edge.To] = append(g.dependants[edge.To], edge)
				}
			}
		}
	}
	id = g.node(id)
	found := slices.Clone(g.dependants[id])
	switch run := r.RunOf(id); run {
	case "":
	case id:
		for _, result := range r.Results(run) {
			found = append(found, Edge{result.ID, ProducedBy, run})
		}
	default:
		for _, edge := range g.dependants[run] {
			if edge.Whole() {
				found = append(found, edge)
			}
		}
	}
	return found
}

// rule returns the test that a status reports, or nil, and its rule for the
// status's hypothesis.
func (g *Graph) rule(status *event.Status) (*record.Test, decision.Rule) {
	t := g.Record.Test(status.Plan)
	if t == nil || t.Plan.Decision == nil {
		return t, decision.Rule{}
	}
	h, _ := g.Record.Among(t.Plan.Hypotheses, status.Target)
	return t, decision.RuleFor(t.Plan.Decision, h)
}

// boundResults returns the results that a verdict was computed from. The status
// may cite only some of them.
func (g *Graph) boundResults(status *event.Status) []event.ID {
	if t, rule := g.rule(status); rule.Computed() {
		return t.Evidence(record.Verdict{Rule: rule})
	}
	return nil
}

// currentFindings returns the findings that give a hypothesis its present standing.
func (g *Graph) currentFindings(hypothesis event.ID) []*event.Event {
	standing, _ := g.Record.Standing(hypothesis)
	return slices.DeleteFunc(g.Record.Statuses(hypothesis), func(e *event.Event) bool {
		return !g.isFinding(e) || event.As[event.Status](e).To != standing
	})
}

// producer returns the event that had brought a file into the record when a run read
// it, or "". If several had, it returns the last, preferring any to a failed run.
func (g *Graph) producer(hash canon.Hash, reader event.ID) event.ID {
	r := g.Record
	if g.producers == nil {
		g.producers = map[canon.Hash][]*event.Event{}
		for _, t := range []event.Type{event.TypeRun, event.TypeArtefact, event.TypeSource} {
			for _, e := range r.All(t) {
				for _, file := range filesOf(e) {
					g.producers[file.Hash] = append(g.producers[file.Hash], e)
				}
			}
		}
		delete(g.producers, canon.EmptyHash)
		delete(g.producers, "")
	}
	var found *event.Event
	for _, e := range g.producers[hash] {
		if r.Before(e.ID, reader) && (found == nil || !failed(e)) {
			found = e
		}
	}
	if found == nil {
		return ""
	}
	return found.ID
}

// filesOf returns the files that e brings into the record.
func filesOf(e *event.Event) []event.File {
	switch b := e.Body().(type) {
	case *event.Run:
		return b.Outputs
	case *event.Source:
		return b.Files
	case *event.Artefact:
		return []event.File{{Path: b.PathOrURI, Hash: b.Hash}}
	}
	return nil
}

// failed reports whether e is a run that did not succeed.
func failed(e *event.Event) bool {
	if e.Type != event.TypeRun {
		return false
	}
	run := event.As[event.Run](e)
	return run != nil && run.ExitStatus != event.Success
}
