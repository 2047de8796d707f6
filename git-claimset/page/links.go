package page

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// An entry is an event with its HTML id.
type entry struct {
	*event.Event
	Anchor event.ID
}

func (p *page) entry(e *event.Event) entry { return entry{e, p.anchor(e.ID)} }

// anchor returns the HTML id for an event the first time that it is asked for,
// and "" after that, since a broken record may use an ID twice.
func (p *page) anchor(id event.ID) event.ID {
	root := p.Record.Root(id)
	if p.anchors[root] {
		return ""
	}
	p.anchors[root] = true
	return root
}

// laterVersions returns the IDs that should lead to the same place as an anchor.
func (p *page) laterVersions(anchor event.ID) []event.ID {
	if chain := p.Record.Chain(anchor); len(chain) > 1 {
		return event.IDs(chain[1:])
	}
	return nil
}

// A link is an ID with the address that it leads to, if there is one.
type link struct {
	ID   event.ID
	Href string
}

func (p *page) link(id event.ID) link { return link{id, p.href(id)} }

// href returns the address of any version of an event, or "". A result that is not
// shown leads to its run, and a status to its hypothesis.
func (p *page) href(id event.ID) string {
	r := p.Record
	root, run := r.Root(id), r.RunOf(id)
	switch status := record.Body[event.Status](r, id); {
	case p.anchors[root]:
		return "#" + string(root)
	case p.anchors[run]:
		return "#" + string(run)
	case status != nil && p.anchors[r.Root(status.Target)]:
		return "#" + string(r.Root(status.Target))
	case p.site == nil || r.Get(id) == nil:
		return ""
	case run == id:
		return p.site.RunAddress(run)
	case run != "":
		return p.site.RunAddress(run) + "#" + string(root)
	}
	return p.site.StudyAddress + "#" + string(root)
}
