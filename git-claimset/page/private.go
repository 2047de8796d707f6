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

// gist returns an event's content, or a placeholder if it is private.
func (p *page) gist(e *event.Event) string {
	if p.private(e) && !e.Withheld() {
		return "(private)"
	}
	return p.budget.clip(e.Body().Gist())
}
