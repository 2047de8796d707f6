package page

import (
	"slices"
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
	// Proof says whether an approval or a check is signed, in a study that has keys.
	Proof string
}

// chapterTypes are the types of event that have a chapter each, in order.
var chapterTypes = [...]event.Type{
	event.TypeDecision, event.TypeCheck, event.TypeDeviation, event.TypeAssumption, event.TypeApproval, event.TypePlan,
	event.TypeStatus, event.TypeNote, event.TypeTerm, event.TypeSource, event.TypeArtefact, event.TypePaper, event.TypeActor,
}

func (p *page) journal() []chapter {
	var chapters []chapter
	add := func(title string, events []*event.Event) {
		events = slices.DeleteFunc(slices.Clone(events), func(e *event.Event) bool { return p.anchors[p.Record.Root(e.ID)] })
		if len(events) > 0 {
			chapters = append(chapters, chapter{title, take(events, p.budget.items(), p.journalEntry)})
		}
	}
	for _, t := range chapterTypes {
		title := strings.ToUpper(string(t[:1])) + string(t[1:]) + "s"
		switch t {
		case event.TypePlan:
			title = "Other plans"
		case event.TypeStatus:
			title = "Earlier statuses"
		}
		add(title, p.Record.Current(t))
	}
	add("Other events", p.namedElsewhere(chapters))
	return chapters
}

// namedElsewhere returns the events that the page names although no section or
// chapter is for them, such as a coding in the graph.
func (p *page) namedElsewhere(chapters []chapter) (events []*event.Event) {
	r := p.Record
	var ids []event.ID
	for _, n := range p.Drawing.Nodes {
		ids = append(ids, n.ID)
	}
	for _, c := range p.Corrections.Items {
		ids = append(ids, c.To)
	}
	for _, c := range chapters {
		for _, e := range c.Entries.Items {
			ids = append(ids, e.About...)
		}
	}
	if head := r.Head(); head != nil {
		ids = append(ids, head.ID)
	}
	seen := map[*event.Event]bool{nil: true}
	for _, id := range ids {
		if e := r.Latest(id); !seen[e] && (p.site == nil || r.RunOf(id) == "") {
			seen[e], events = true, append(events, e)
		}
	}
	return events
}

func (p *page) journalEntry(e *event.Event) journalEntry {
	m := journalEntry{entry: p.entry(e)}
	if p.private(e) || e.Type == event.TypeResult {
		return m
	}
	if e.Type == event.TypeApproval || e.Type == event.TypeCheck {
		m.Proof = p.Record.ProofRemark(e)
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
