package report

import (
	"iter"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A Branch is a question, with its hypotheses and the questions that are part of it.
type Branch struct {
	Question   event.ID   `json:"question"`
	Hypotheses []event.ID `json:"hypotheses"`
	Parts      []*Branch  `json:"parts"`
}

// An Outline is the structure that links give a study. Its IDs are those of the latest versions.
type Outline struct {
	// Tree holds the questions that are part of no other.
	Tree  []*Branch    `json:"question_tree,omitempty"`
	Links record.Links `json:"links,omitempty"`
}

// OutlineOf returns the tree of a record's questions, and its links.
func OutlineOf(r *record.Record) Outline {
	o, branches := Outline{Links: r.Links()}, map[event.ID]*Branch{}
	questions := r.Current(event.TypeQuestion)
	for _, q := range questions {
		branches[q.ID] = &Branch{Question: q.ID}
	}
	for _, q := range questions {
		if parents := o.Links.Targets(q.ID, record.PartOf); len(parents) > 0 && branches[parents[0]] != nil {
			branches[parents[0]].Parts = append(branches[parents[0]].Parts, branches[q.ID])
		} else {
			o.Tree = append(o.Tree, branches[q.ID])
		}
	}
	for _, e := range r.Current(event.TypeHypothesis) {
		if b := branches[hypothesisOf(r, e).Question]; b != nil {
			b.Hypotheses = append(b.Hypotheses, e.ID)
		}
	}
	return o
}

// All yields each question after the one that it is part of, with its depth from 0.
func (o Outline) All() iter.Seq2[int, *Branch] {
	return func(yield func(int, *Branch) bool) {
		var walk func(depth int, branches []*Branch) bool
		walk = func(depth int, branches []*Branch) bool {
			for _, b := range branches {
				if !yield(depth, b) || !walk(depth+1, b.Parts) {
					return false
				}
			}
			return true
		}
		walk(0, o.Tree)
	}
}

// Relations says in words how an event is linked, apart from its place in the tree.
func (o Outline) Relations(id event.ID) (phrases []string) {
	if rivals := o.Links.Targets(id, record.RivalOf); len(rivals) > 0 {
		phrases = append(phrases, "rival of "+event.Join(rivals, ", "))
	}
	if premises := o.Links.Targets(id, record.Requires); len(premises) > 0 {
		phrases = append(phrases, "requires "+event.Join(premises, ", "))
	}
	for _, l := range o.Links {
		if l.From == id && l.Relation == record.TrackedIn {
			phrases = append(phrases, "tracked in "+l.URL)
		}
	}
	return phrases
}

// OtherLinks returns the links from events that are not in the tree, such as plans.
func (o Outline) OtherLinks() record.Links {
	return slices.DeleteFunc(slices.Clone(o.Links), func(l record.RecordedLink) bool {
		return l.From.Type() == event.TypeQuestion || l.From.Type() == event.TypeHypothesis
	})
}
