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
				return difference{change.Field, first(change.Edits(), p.room.items())}
			})
		}
		return c
	})
}
