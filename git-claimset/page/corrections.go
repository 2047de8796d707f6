package page

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
)

// A correction is one step from a version of an event to the next.
type correction struct {
	report.Correction
	Type    event.Type
	Private bool
	Fields  list[difference]
}

type difference struct {
	Field string
	Edits list[report.Edit]
}

func (p *page) corrections() list[correction] {
	r := p.Record
	corrects := slices.DeleteFunc(slices.Clone(r.Events()), func(e *event.Event) bool { return r.Root(e.ID) == e.ID || e.Supersedes == "" })
	return take(corrects, p.room.items(), func(e *event.Event) correction {
		c := correction{Correction: report.CorrectionOf(r.Get(e.Supersedes), e), Type: e.Type, Private: p.private(e)}
		if !c.Private {
			c.Fields = take(c.Changes, p.room.details(), func(change report.Change) difference {
				return difference{change.Field, first(phrases(change.Edits()), p.room.items())}
			})
		}
		return c
	})
}

// phrases joins the edits that only a space keeps apart, so that a rewritten
// phrase reads whole: first as it was, then as it is.
func phrases(edits []report.Edit) []report.Edit {
	var joined []report.Edit
	removed, added := report.Edit{Removed: true}, report.Edit{Added: true}
	flush := func() {
		joined = append(joined, removed, added)
		removed.Text, added.Text = "", ""
	}
	for i, e := range edits {
		switch {
		case e.Removed:
			removed.Text += e.Text
		case e.Added:
			added.Text += e.Text
		case e.Text == " " && 0 < i && i < len(edits)-1:
			removed.Text, added.Text = removed.Text+" ", added.Text+" "
		default:
			flush()
			joined = append(joined, e)
		}
	}
	flush()
	return slices.DeleteFunc(joined, func(e report.Edit) bool { return e.Text == "" })
}
