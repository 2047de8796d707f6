package page

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/qualitative"
)

// private reports whether e is a source that is private in any of its versions,
// or a coding of one, which may quote it. The page gives only the ID of these.
func (p *page) private(e *event.Event) bool {
	if e == nil || e.Type != event.TypeSource && e.Type != qualitative.TypeCoding {
		return false
	}
	return slices.ContainsFunc(p.Record.Chain(e.ID), func(version *event.Event) bool {
		switch b := version.Body().(type) {
		case *event.Source:
			return b.Visibility != event.Public
		case *qualitative.Coding:
			source := p.Record.Get(b.Source)
			return source == nil || source.Type != event.TypeSource || p.private(source)
		}
		return true // what cannot be read may have been private
	})
}

// repeatsWithheld reports whether e may give a value that was withheld: it is a result
// of a withheld run, or a status whose rationale rests on a withheld run or result.
func (p *page) repeatsWithheld(e *event.Event) bool {
	r := p.Record
	withheld := func(id event.ID) bool {
		run := r.Get(r.RunOf(id))
		return run != nil && run.Withheld() || id.Type() == event.TypeResult && r.Get(id) != nil && r.Get(id).Withheld()
	}
	if status := event.As[event.Status](e); status != nil {
		return slices.ContainsFunc(status.Evidence, withheld)
	}
	return e.Type == event.TypeResult && withheld(e.ID)
}

// gist returns an event's content, or a placeholder if it is private.
func (p *page) gist(e *event.Event) string {
	if p.private(e) && !e.Withheld() {
		return "(private)"
	}
	switch b := e.Body().(type) {
	case *event.Result:
		if p.repeatsWithheld(e) {
			return "(its run is withheld)"
		}
		return p.budget.clip(b.Label() + " = " + valueOf(&b.Observation))
	case *event.Status:
		if b.Plan != "" || p.repeatsWithheld(e) { // a verdict's rationale repeats its values, with every digit
			return string(b.Target) + " " + words(b.To)
		}
	}
	return p.budget.clip(e.Body().Gist())
}
