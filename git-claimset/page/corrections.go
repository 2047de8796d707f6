package page

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
)

// A change is one step from a version of an event to the next.
type change struct {
	report.Correction
	Anchor  string
	Type    event.Type
	Private bool
	Fields  list[difference]
}

type difference struct {
	Field string
	Edits list[report.Edit]
}

func (p *page) corrections() list[change] {
	r := p.Record
	corrects := slices.DeleteFunc(slices.Clone(r.Events()), func(e *event.Event) bool { return r.Root(e.ID) == e.ID || e.Supersedes == "" })
	return take(corrects, p.budget.items(), func(e *event.Event) change {
		c := change{Anchor: "change-" + string(e.ID), Correction: report.CorrectionOf(r.Get(e.Supersedes), e), Type: e.Type, Private: p.private(e)}
		if c.Withheld = c.Withheld || p.repeatsWithheld(e); !c.Private && !c.Withheld {
			c.Fields = take(c.Changes, p.budget.details(), func(c report.Change) difference {
				return difference{c.Field, first(phrases(c.Edits()), p.budget.items())}
			})
		}
		return c
	})
}

// phrases joins edits that are separated only by a space, so that a rewritten
// phrase shows as one removal followed by one addition.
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
