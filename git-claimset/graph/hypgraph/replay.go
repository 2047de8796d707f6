package hypgraph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/record"
)

// nodeTypes gives the node for each type of event that always has one.
var nodeTypes = map[event.Type]string{
	event.TypeInit: "investigation", event.TypeQuestion: "question", event.TypeHypothesis: "hypothesis",
	event.TypePlan: "experiment", event.TypeRun: "run", event.TypeResult: "result",
	event.TypeAssumption: "claim", event.TypeDecision: "decision", event.TypeSource: "source",
}

// Options say what a bundle needs beyond the graph.
type Options struct {
	Generator string
	Now       event.Time
	// Code may be nil.
	Code record.Code
	// Unmerged are the agent logs that the graph's record does not hold.
	Unmerged []*record.Log
}

type replay struct {
	writer
	graph  *graph.Graph
	record *record.Record
	code   record.Code

	event *event.Event // the one being replayed
	links []link       // the edges that it adds

	nodes      map[event.ID]*Node // by the first ID of an event
	artifacts  map[canon.Hash]*Node
	reviews    map[event.ID][]*Node
	citedNotes map[event.ID]bool
	questions  []event.ID
}

// Of returns the bundle of a record that verifies.
func Of(g *graph.Graph, o Options) Bundle {
	r := g.Record
	p := &replay{
		graph: g, record: r, code: o.Code, citedNotes: citedNotes(r),
		nodes: map[event.ID]*Node{}, artifacts: map[canon.Hash]*Node{}, reviews: map[event.ID][]*Node{},
	}
	p.Bundle = Bundle{
		Format: "hypgraph/1-bundle", Generator: o.Generator, ExportedAt: timeOf(o.Now), Complete: true,
		Scope: Scope{investigation, r.Init().WorkingTitle}, Head: strings.Repeat("0", 64),
	}
	for _, e := range r.EventsAndRows() {
		p.event, p.links = e, nil
		p.stamp = Stamp{timeOf(e.At), string(cmp.Or(r.Root(e.By), importer))}
		if e.Type == event.TypeRun || e.Type == event.TypeResult {
			p.stamp.By = "lab"
		}
		p.replay()
	}
	p.linkFindings()
	p.linkStructure()
	for _, log := range o.Unmerged {
		if len(log.Events) > 0 {
			p.Losses = append(p.Losses, Loss{"the log of " + log.Name + " is not merged, and is left out", event.IDs(log.Events)})
		}
	}
	return p.Bundle
}

func citedNotes(r *record.Record) map[event.ID]bool {
	cited := map[event.ID]bool{}
	for _, e := range slices.Concat(r.All(event.TypeStatus), r.All(event.TypeAssumption)) {
		for _, ref := range event.Refs(e.Body()) {
			if ref.ID.Type() == event.TypeNote {
				cited[r.Root(ref.ID)] = true
			}
		}
	}
	return cited
}

func (p *replay) replay() {
	e := p.event
	if blocks, ok := e.Body().(interface{ ExtBlocks() canon.Object }); ok && len(blocks.ExtBlocks()) > 0 {
		p.recordLoss("the blocks of extensions are left out")
	}
	switch b := e.Body().(type) {
	case *event.Init:
		p.put(p.investigation())
	case *event.Question:
		p.question(b)
	case *event.Hypothesis:
		p.hypothesis(b)
	case *event.Plan:
		p.plan(b)
	case *event.Run:
		p.run(b)
	case *event.Result:
		p.result(b)
	case *event.Status:
		p.status(b)
	case *event.Assumption:
		p.assumption(b)
	case *event.Decision:
		p.decision(b)
	case *event.Check:
		p.check(b)
	case *event.Approval:
		p.comment(b.Target, cmp.Or(b.Words, b.Comment))
	case *event.Deviation:
		p.comment(b.Run, paragraphs(b.Text, b.Reason))
	case *event.Artefact:
		p.artefact(b)
	case *event.Source:
		p.source(b)
	case *event.Note:
		p.note(b)
	case *event.Withheld:
		p.withheld()
	default:
		p.recordLoss("events of type %s have no counterpart", e.Type)
	}
}

// recordLoss records that the bundle lacks something of the event being replayed.
func (p *replay) recordLoss(format string, args ...any) {
	what := fmt.Sprintf(format, args...)
	i := slices.IndexFunc(p.Losses, func(l Loss) bool { return l.What == what })
	if i < 0 {
		i, p.Losses = len(p.Losses), append(p.Losses, Loss{What: what})
	}
	if loss := &p.Losses[i]; len(loss.Events) == 0 || loss.Events[len(loss.Events)-1] != p.event.ID {
		loss.Events = append(loss.Events, p.event.ID)
	}
}

func (p *replay) node(id event.ID) *Node { return p.nodes[p.record.Root(id)] }

func (p *replay) reason() string { return fmt.Sprintf("Corrected in lab event %s.", p.event.ID) }

func (p *replay) put(b *body) *Node { return p.putAs(nodeTypes[p.event.Type], b) }

// putAs writes the event's node, or for a correction its next version.
func (p *replay) putAs(kind string, b *body) *Node {
	root := p.record.Root(p.event.ID)
	if n := p.nodes[root]; n != nil {
		p.revise(n, b.String(), p.reason())
	} else {
		p.nodes[root] = p.create(string(root), string(root), kind, b.String())
	}
	p.nodes[root].placeholder = p.event.Withheld()
	return p.nodes[root]
}

// allowedTargets gives the types of node that a relation can lead to, for the relations whose
// target can be any type of event.
var allowedTargets = map[string][]string{
	"derived_from": {"artifact", "result", "run", "source"},
	"based_on":     {"claim", "hypothesis", "result"},
	"works_on":     {"claim", "decision", "experiment", "hypothesis", "investigation", "question", "result", "run", "source"},
	"reviews":      {"claim", "experiment", "hypothesis", "result", "run"},
}

// allows reports whether the schema permits an edge. If not, it records the loss.
func (p *replay) allows(l link) bool {
	switch {
	case l.src == nil || l.dst == nil || l.src.placeholder || l.dst.placeholder:
		p.recordLoss("an edge %s is left out, since one end is withheld or has no node", l.rel)
	case allowedTargets[l.rel] != nil && !slices.Contains(allowedTargets[l.rel], l.dst.Type):
		p.recordLoss("an edge %s cannot lead to a node of type %s", l.rel, l.dst.Type)
	case l.rel == "supports" && !slices.Contains([]string{"claim", "result", "source"}, l.src.Type):
		p.recordLoss("a node of type %s cannot support a claim", l.src.Type)
	default:
		return true
	}
	return false
}

// add queues an edge, which finish writes.
func (p *replay) add(l link) {
	if p.allows(l) {
		p.links = append(p.links, l)
	}
}

func (p *replay) finish(n *Node) {
	type key struct {
		src, dst *Node
		rel      string
	}
	seen := map[key]bool{}
	p.relink(n, slices.DeleteFunc(p.links, func(l link) bool {
		k := key{l.src, l.dst, l.rel}
		repeated := seen[k]
		seen[k] = true
		return repeated
	}), p.reason())
}

func (p *replay) withheld() {
	b := p.body()
	kind, hasNode := nodeTypes[p.event.Type]
	if !hasNode {
		p.recordLoss("a withheld event is left out")
		p.withdrawEarlier()
		return
	}
	p.recordLoss("a withheld event has a placeholder")
	switch kind {
	case "investigation":
		b = p.investigation()
	case "run":
		b.set("kind", "lab").required("note", 2000, "")
	case "hypothesis":
		b.set("predictions", []string{p.padded("", "")})
	}
	required := map[string]string{
		"question": "text", "hypothesis": "statement", "experiment": "aim protocol success_criteria",
		"result": "summary", "claim": "statement", "decision": "choice reasons", "source": "citation",
	}
	for field := range strings.FieldsSeq(required[kind]) {
		b.set(field, p.padded(field, ""))
	}
	p.finish(p.put(b))
}

// withdrawEarlier withdraws the nodes of an earlier version of the event. It is for
// corrections that cannot be written as a new version of a node.
func (p *replay) withdrawEarlier() {
	root := p.record.Root(p.event.ID)
	for _, n := range p.reviews[root] {
		p.withdraw(n, p.reason())
	}
	delete(p.reviews, root)
	if n := p.nodes[root]; n != nil {
		p.withdraw(n, p.reason())
	}
}

// linkFindings adds the edges that need the whole record: between findings,
// and from their reruns.
func (p *replay) linkFindings() {
	r := p.record
	replicated := map[[2]event.ID]bool{}
	join := func(l link) {
		if p.allows(l) {
			p.link(l)
		}
	}
	for _, e := range r.Current(event.TypeStatus) {
		f := p.graph.Finding(e.ID)
		if p.event = e; f == nil {
			continue
		}
		if successor := p.graph.Successor(e.ID); successor != "" {
			join(link{src: p.node(successor), rel: "supersedes", dst: p.node(e.ID)})
		}
		for _, rerun := range f.Reruns {
			pair := [2]event.ID{rerun.Run, rerun.Of}
			if rerun.Agrees && !replicated[pair] {
				replicated[pair] = true
				join(link{src: p.node(rerun.Run), rel: "replicates", dst: p.node(rerun.Of), data: edgeData("differs", string(rerun.Differs))})
			}
			if rerun.Challenges() {
				for _, result := range r.Results(rerun.Run) {
					join(link{src: p.node(result.ID), rel: "challenges", dst: p.node(e.ID), why: fmt.Sprintf("%s does not agree with %s.", rerun.Run, rerun.Of)})
				}
			}
		}
	}
}

func edgeData(key, value string) canon.Object {
	return canon.Object{{Key: key, Value: canon.Text(value)}}
}
