package page

import (
	"strings"

	"claimset/git-claimset/event"
)

// A chapter lists the events of one type that have no section of their own.
type chapter struct {
	Title   string
	Entries list[journalEntry]
}

type journalEntry struct {
	entry
	Detail string
	About  []event.ID
}

func (p *page) journal() []chapter {
	var chapters []chapter
	for _, t := range []event.Type{
		event.TypeDecision, event.TypeCheck, event.TypeDeviation, event.TypeAssumption, event.TypeApproval, event.TypePlan,
		event.TypeNote, event.TypeTerm, event.TypeSource, event.TypeArtefact, event.TypePaper, event.TypeActor,
	} {
		var events []*event.Event
		for _, e := range p.Record.Current(t) {
			if !p.anchors[p.Record.Root(e.ID)] {
				events = append(events, e)
			}
		}
		title := strings.ToUpper(string(t[:1])) + string(t[1:]) + "s"
		if t == event.TypePlan {
			title = "Other plans"
		}
		if len(events) > 0 {
			chapters = append(chapters, chapter{title, take(events, p.budget.items(), p.journalEntry)})
		}
	}
	return chapters
}

func (p *page) journalEntry(e *event.Event) journalEntry {
	m := journalEntry{entry: p.entry(e)}
	if p.private(e) {
		return m
	}
	switch b := e.Body().(type) {
	case *event.Check:
		if m.Detail = b.Notes; b.Resolution != "" {
			m.Detail += " Resolved: " + b.Resolution
		}
	case *event.Deviation:
		m.Detail = "Reason: " + b.Reason
	case *event.Assumption:
		m.Detail = words(b.Category) + "; " + words(b.Check)
	case *event.Approval:
		m.Detail = b.Comment
	case *event.Term:
		m.Detail = b.Definition
	case *event.Source:
		m.Detail = b.URI
	}
	event.Decode(e.Type, e.Raw).Refs(func(ref event.Ref) event.ID {
		m.About = append(m.About, ref.ID)
		return ref.ID
	})
	return m
}
