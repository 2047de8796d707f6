package convention

import (
	"strings"

	"claimset/git-claimset/event"
)

// A Relation is what a link says of its two ends.
type Relation string

// The relations.
const (
	PartOf    Relation = "part-of"    // a question, and a larger one
	RivalOf   Relation = "rival-of"   // two hypotheses that compete
	Requires  Relation = "requires"   // a hypothesis, and one that it takes as a premise
	TrackedIn Relation = "tracked-in" // any event, and the URL of an issue
)

const linkPrefix, unlinkPrefix = "Link: ", "Link removed: "

// A Link relates an event to another, or to a URL. It is stored as a note whose
// text is "Link: ", the relation and any URL, and which refers to From and To.
type Link struct {
	From     event.ID `json:"from"`
	Relation Relation `json:"relation"`
	To       event.ID `json:"to,omitempty"`
	URL      string   `json:"url,omitempty"`
}

func (l Link) String() string {
	return string(l.From) + " " + string(l.Relation) + " " + string(l.To) + l.URL
}

// Body returns the note that makes the link, or removes it.
func (l Link) Body(remove bool) *event.Note {
	note := &event.Note{Text: linkPrefix + string(l.Relation), RefersTo: []event.ID{l.From}}
	if remove {
		note.Text = unlinkPrefix + string(l.Relation)
	}
	if l.Relation == TrackedIn {
		note.Text += " " + l.URL
	} else {
		note.RefersTo = append(note.RefersTo, l.To)
	}
	return note
}

// WellFormed reports whether the link's ends are of the types that its relation joins.
func (l Link) WellFormed() bool {
	switch l.Relation {
	case PartOf:
		return l.From.Type() == event.TypeQuestion && l.To.Type() == event.TypeQuestion
	case RivalOf, Requires:
		return l.From.Type() == event.TypeHypothesis && l.To.Type() == event.TypeHypothesis
	}
	return l.Relation == TrackedIn && l.To == "" && (strings.HasPrefix(l.URL, "https://") || strings.HasPrefix(l.URL, "http://"))
}

// LinkIn returns the link that e makes or removes, if it does either.
func LinkIn(e *event.Event) (l Link, removed, ok bool) {
	note := event.As[event.Note](e)
	if note == nil || len(note.RefersTo) == 0 || len(note.RefersTo) > 2 {
		return l, false, false
	}
	text, removed := strings.CutPrefix(note.Text, unlinkPrefix)
	relation, url, _ := strings.Cut(strings.TrimPrefix(text, linkPrefix), " ")
	l = Link{From: note.RefersTo[0], Relation: Relation(relation), URL: url}
	if len(note.RefersTo) == 2 {
		l.To = note.RefersTo[1]
	}
	return l, removed, l.WellFormed() && l.Body(removed).Text == note.Text
}
