package hypgraph

import (
	"fmt"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// linkStructure adds the record's links that are still in force.
func (p *replay) linkStructure() {
	tasks := map[string]*Node{} // by URL
	for _, l := range p.record.Links() {
		p.event = p.record.Get(l.Note)
		edge := link{src: p.node(l.From), dst: p.node(l.To)}
		switch l.Relation {
		case record.PartOf:
			edge.rel = "part_of"
		case record.RivalOf:
			edge.rel = "alternative_to"
		case record.Requires:
			edge.rel, edge.dst = "requires", p.premise(l.To)
		case record.TrackedIn:
			if tasks[l.URL] == nil {
				tasks[l.URL] = p.task(l.URL)
			}
			edge = link{src: tasks[l.URL], rel: "works_on", dst: p.node(l.From)}
		}
		if p.allows(edge) {
			p.link(edge)
		}
	}
}

func (p *replay) task(url string) *Node {
	id := string(p.event.ID)
	return p.create(id, id, "task", p.body().optional("kanban_id", 80, url).optional("title", 300, url).String())
}

// premise returns a claim to stand for a required hypothesis, since only a claim can
// be required. That is the finding that supports it, or else a claim that repeats it
// as a lead, and is withdrawn if the hypothesis was refuted or given up.
func (p *replay) premise(hypothesis event.ID) *Node {
	standing, status := p.record.Standing(hypothesis)
	if standing == event.Supported {
		return p.node(status.ID)
	}
	h := event.As[event.Hypothesis](p.record.Get(hypothesis))
	if h == nil {
		return nil
	}
	id := p.record.Root(hypothesis) + "-premise"
	if p.nodes[id] == nil {
		p.nodes[id] = p.create(string(id), string(id), "claim", p.body().set("kind", "lead").required("statement", 1500, h.Gist()).String())
		if !standing.IsOpen() && standing != event.Inconclusive {
			p.withdraw(p.nodes[id], fmt.Sprintf("%s is %s since lab event %s.", hypothesis, standing, status.ID))
		}
	}
	return p.nodes[id]
}
