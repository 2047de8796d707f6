package source

import (
	"errors"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
)

// Check validates a quote from the source from. A malformed quote is reported under
// the rule form, and one that does not match the source's text under the rule place.
func (q Quote) Check(c *rules.Case, from event.ID, form, place rules.Rule) {
	written := c.Event.Raw.Get("quote")
	for _, key := range canon.UnknownKeys[Quote](written) {
		c.Break(form, "a quote has no part called %q", key)
	}
	if event.Blank(q.Exact) || written.Get("start").IsNull() || q.Start < 0 || q.Start >= q.End {
		c.Break(form, "a quote has its exact words, and a start of 0 or more that is before its end")
		return
	}
	e := c.Record.Get(from)
	if c.Text == nil || event.As[event.Source](e) == nil {
		return
	}
	switch text, known, err := c.Text(e); {
	case errors.Is(err, ErrNoText):
		c.Break(rules.L25, "%s cannot be quoted: %v", e.ID, err)
	case err != nil:
		c.Break(place, "the text of %s cannot be read: %v", e.ID, err)
	case known && !q.In(text):
		c.Break(place, "the text of %s does not have the quoted words from %d to %d", e.ID, q.Start, q.End)
	}
}
