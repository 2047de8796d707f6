package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

func (c *Case) actor(b *event.Actor) {
	OneOf(c, "kind", b.Kind, event.ActorKinds)
	c.Need("name", b.Name)
	if b.RecordSource != "" {
		OneOf(c, "record_source", b.RecordSource, event.RecordSources)
	}
	if b.Kind == event.Agent && len(b.Models) == 0 {
		c.Break(Schema, "an agent needs at least one model").Try(`give --model "provider|name|version", or set CLAIMSET_MODEL`)
	}
	for _, m := range b.Models {
		if event.Blank(m.Provider) || event.Blank(m.Name) || event.Blank(m.Version) {
			c.Break(Schema, "a model needs its provider, name and version")
		}
	}
	if b.Kind != event.Agent && (b.System != nil || b.Label != "") {
		c.Break(Schema, "only an agent has a system or a label")
	}
	if b.System != nil {
		c.Need("system's name", b.System.Name)
		for _, key := range canon.UnknownKeys[event.System](c.Event.Raw.Get("system")) {
			c.Break(Schema, "a system has no part called %q", key)
		}
	}
	if utf8.RuneCountInString(strings.TrimSpace(b.Label)) > 60 {
		c.Break(Schema, "a label has at most 60 characters")
	}
	if c.Writing && b.ORCID != "" && !event.IsORCID(b.ORCID) {
		c.Break(Schema, "an ORCID iD looks like 0000-0002-1825-0097, not %q", b.ORCID)
	}
	c.quoted(b.Quoted)
	c.registration(b)
}

func (c *Case) quoted(q event.Quoted) {
	if c.Writing && q.GivenAt != "" && !q.GivenAt.ValidOrDate() {
		c.Break(Schema, "given_at must be a date such as 2026-10-15, or a UTC time such as 2026-10-15T10:00:00Z, not %q", q.GivenAt)
	}
}

func (c *Case) registration(b *event.Actor) {
	r, e := c.Record, c.Event
	self := e.By == e.ID || e.Supersedes != "" && r.Same(e.By, e.Supersedes)
	writer := r.ActorKind(e.By)
	if !r.Features.QuotedPeople || !self && writer == "" && b.Kind == event.Human {
		return
	}
	switch quoting := !self && writer == event.Agent && b.Kind == event.Human; {
	case quoting && event.Blank(b.Words):
		c.Break(L28, "an agent registers a person only with that person's own words").
			Try(`ask for their name, and quote the reply: --words "…"`)
	case !quoting && b.Words != "":
		c.Break(L28, "words belong only in an agent's registration of a person").Try("leave out --words")
	}
}

func (c *Case) approval(b *event.Approval) {
	c.Need("target", string(b.Target))
	c.relay(L22, "an approval", b.Relay, c.Record.Features.HumanApprovals || c.Writing)
	if latest := c.Record.Latest(b.Target); c.Writing && latest != nil && latest.Type == event.TypePlan &&
		latest.ID != b.Target && c.Record.Root(b.Target) != b.Target {
		c.Break(L23, "%s has been corrected, and an approval applies to the latest version", b.Target).Try("git claimset show %s", latest.ID)
	}
}

// relay checks an event that an agent may write for a person. If personal is
// set, a person must either write the event or be quoted in it.
func (c *Case) relay(rule Rule, what string, relay event.Relay, personal bool) {
	c.quoted(relay.Quoted)
	const hint = `ask the person, wait for the answer, and record it: --on-behalf-of PERSON --words "their reply"`
	switch writer := c.Record.ActorKind(c.Event.By); {
	case relay.OnBehalfOf == "":
		if personal && writer != "" && writer != event.Human {
			c.Break(rule, "%s comes from a person, and %s is an %s", what, c.Event.By, writer).Try(hint)
		}
	case writer != "" && writer != event.Agent:
		c.Break(rule, "only an agent records %s on someone's behalf", what).Try("leave out --on-behalf-of")
	case !slices.Contains([]event.ActorKind{"", event.Human}, c.Record.ActorKind(relay.OnBehalfOf)):
		c.Break(rule, "%s is relayed for a person, and %s is not one", what, relay.OnBehalfOf).Try(hint)
	case event.Blank(relay.Words):
		c.Break(rule, "%s relayed for %s must quote their words", what, relay.OnBehalfOf).Try(hint)
	}
}

func (c *Case) check(b *event.Check) {
	r := c.Record
	c.Need("target", string(b.Target))
	OneOf(c, "outcome", b.Outcome, event.CheckOutcomes)
	OneOf(c, "extent", b.Extent, event.CheckExtents)
	if b.Outcome == event.Disputed && event.Blank(b.Notes) {
		c.Break(Schema, "a disputed check needs notes").Try("say what is wrong with --notes")
	}
	c.relay(L33, "a check", b.Relay, false)
	c.ownDispute()
	checker := cmp.Or(b.OnBehalfOf, c.Event.By)
	for _, version := range r.Chain(b.Target) {
		if (c.Writing || version.ID == b.Target) && r.Same(version.By, checker) {
			c.Break(L9, "%s wrote %s, and so cannot be the one who checks it", checker, version.ID).Try("ask someone else to check it")
			return
		}
	}
}
