package record

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
)

type (
	// A Link relates a question or hypothesis to another, or any event to an issue's URL.
	Link = convention.Link
	// A Relation is what a link says of its two ends.
	Relation = convention.Relation
)

// The relations.
const (
	PartOf    = convention.PartOf
	RivalOf   = convention.RivalOf
	Requires  = convention.Requires
	TrackedIn = convention.TrackedIn
)

// A RecordedLink is a link between the latest versions of its ends, with the note that made it.
type RecordedLink struct {
	Link
	Note event.ID `json:"note"`
}

// Links are the links in force, in the order that they were made.
type Links []RecordedLink

// Links returns the links that have been made and not removed. Two clones can each
// make a link that conflicts with the other's; the later one is then left out.
func (r *Record) Links() (links Links) {
	for _, e := range r.Current(event.TypeNote) {
		l, removed, ok := convention.LinkIn(e)
		if !ok || r.Get(l.From) == nil || l.To != "" && r.Get(l.To) == nil {
			continue
		}
		l = r.LatestLink(l)
		switch i := links.Index(l); {
		case removed && i >= 0:
			links = slices.Delete(links, i, i+1)
		case !removed && i < 0 && links.Conflict(l) == "":
			links = append(links, RecordedLink{l, e.ID})
		}
	}
	return links
}

// LatestLink returns l between the latest versions of its ends, which r must hold.
func (r *Record) LatestLink(l Link) Link {
	if l.From = r.Latest(l.From).ID; l.To != "" {
		l.To = r.Latest(l.To).ID
	}
	return l
}

// Index returns the position of a link, or -1. Rivalry has no direction.
func (ls Links) Index(l Link) int {
	return slices.IndexFunc(ls, func(have RecordedLink) bool {
		return have.Link == l || l.Relation == RivalOf && have.Link == Link{From: l.To, Relation: RivalOf, To: l.From}
	})
}

// Targets returns the events that id has a relation to.
func (ls Links) Targets(id event.ID, relation Relation) (ids []event.ID) {
	for _, l := range ls {
		switch {
		case l.Relation != relation:
		case l.From == id:
			ids = append(ids, l.To)
		case l.To == id && relation == RivalOf:
			ids = append(ids, l.From)
		}
	}
	return ids
}

// Conflict says why a link cannot be added, or returns "" if it can.
func (ls Links) Conflict(l Link) string {
	switch parents := ls.Targets(l.From, PartOf); {
	case l.From == l.To:
		return string(l.From) + " cannot be linked to itself"
	case l.Relation == PartOf && len(parents) > 0:
		return string(l.From) + " is part of " + string(parents[0]) + " already"
	case l.Relation != PartOf && l.Relation != Requires:
		return ""
	}
	reached := []event.ID{l.To}
	for i := 0; i < len(reached); i++ {
		for _, id := range ls.Targets(reached[i], l.Relation) {
			if id == l.From {
				return l.String() + " would close a circle"
			} else if !slices.Contains(reached, id) {
				reached = append(reached, id)
			}
		}
	}
	return ""
}
