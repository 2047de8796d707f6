package rules

import (
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// Chain checks the link from the record to e, and e's hash of its body (L2).
// These are the only checks that hold for a record of any version.
func Chain(r *record.Record, e *event.Event) []*Violation {
	c := &Case{Record: r, Event: e}
	c.chain()
	return c.found
}

func (c *Case) chain() {
	e := c.Event
	seq, prev := c.Record.Next()
	if e.Seq != seq {
		c.Break(L2, "seq is %d where %d should follow: a line was removed, added or moved", e.Seq, seq)
	}
	if e.Prev != prev {
		c.Break(L2, "prev is not the hash of the header before it: an earlier line was changed or removed")
	}
	if !e.Withheld() && e.BodyHash() != e.ContentHash {
		c.Break(L2, "the body does not match its content_hash: it was changed after it was written")
	}
}

func (c *Case) header() {
	r, e := c.Record, c.Event
	c.chain()
	c.Time("at", e.At)
	if first := r.Head() == nil; first != (e.Type == event.TypeInit) {
		c.Break(Schema, "a record has one init event, as its first")
	}
	if p, _ := e.ID.Parts(); e.Type.Prefix() != "" && (e.ID.Type() != e.Type || p.Row > 0 || e.Type == event.TypeInit && e.ID != event.InitID) {
		c.Break(L12, "the ID of a %s is %s and a number", e.Type, e.Type.Prefix())
	}
	if r.Get(e.ID) != nil {
		c.Break(L12, "the ID %s is already taken", e.ID)
	}
	c.writer()
	c.correction()
}

func (c *Case) writer() {
	switch e, by := c.Event, c.Record.Get(c.Event.By); {
	case e.Type == event.TypeInit:
		if e.By != "" {
			c.Break(L8, "the init event is by nobody")
		}
	case e.Type == event.TypeActor && e.By == e.ID:
	case e.By == "":
		c.Break(L8, "no actor is named as the writer").
			Try("register with git claimset actor --kind human --name NAME; if you already have, give your ID with --by or CLAIMSET_ACTOR")
	case by == nil || by.Type != event.TypeActor:
		c.Break(L8, "the writer %s is not a registered actor", e.By).Try("see who is: git claimset list --type actor")
	}
}

func (c *Case) correction() {
	r, e := c.Record, c.Event
	switch old := r.Get(e.Supersedes); {
	case e.Supersedes == "":
	case old == nil:
		c.Break(L11, "it corrects %s, which is not an earlier event", e.Supersedes).Try("git claimset list --type %s", e.Type)
	case old.Type != e.Type:
		c.Break(L11, "a %s cannot correct %s, which is a %s", e.Type, old.ID, old.Type)
	case r.Latest(old.ID) != old:
		c.Break(L11, "%s has already been corrected", old.ID).Try("correct its latest version: --supersedes %s", r.Latest(old.ID).ID)
	}
}

func (c *Case) withheld(b *event.Withheld) {
	OneOf(c, "the reason for withholding", b.Reason, event.WithholdingReasons)
	if c.Event.Type == event.TypeMerge {
		c.Break(L10, "a merge event is never withheld")
	}
	// A withheld body is not hashed, so any other key could have been forged.
	for key := range c.Event.Raw.Members() {
		if !slices.Contains([]string{"withheld", "reason", "comment"}, key) {
			c.Break(L2, "a withheld body holds only its reason and a comment, not %q", key)
		}
	}
}

func (c *Case) malformed(b *event.Malformed) {
	rule := Schema
	switch {
	case c.Event.Type.Prefix() == "":
		if c.Record.Features.Extensions {
			rule = L30
		}
		c.Break(rule, "%q is not a type of event of the specification, or of an extension that this tool knows", c.Event.Type)
		return
	case c.Event.Type == event.TypePlan && b.Field == "decision":
		rule = L15
	case c.Event.Type == event.TypePlan && b.Field == "estimands":
		rule = L32
	case c.Event.Type == event.TypeRun && b.Field == "results":
		rule = L36
	}
	c.Break(rule, "%s", b.Problem)
}

// ruleOfField returns the rule that a bad reference in the field breaks: L12,
// unless a more specific rule covers the field.
func ruleOfField(t event.Type, field string) Rule {
	switch {
	case t == event.TypeResult:
		return L4
	case field == "about" || field == "setup" || field == "statement":
		return L21
	}
	return L12
}

func (c *Case) references(b event.Body) {
	b.Refs(func(ref event.Ref) event.ID {
		switch rule, target := ruleOfField(c.Event.Type, ref.Field), c.Record.Get(ref.ID); {
		case target == nil && record.Contributed(c.Record.Log):
			c.Break(L35, "%s names %s, which is neither earlier in the log %s nor in the main log up to its base", ref.Field, ref.ID, c.Record.Log)
		case target == nil && c.Record.Log != "":
			c.Break(L10, "%s names %s, which is not among the events that %s's log can see", ref.Field, ref.ID, c.Record.Log).
				Try("an agent sees its own log and the main log up to its first event: git claimset list --by %s", c.Record.Log)
		case target == nil:
			c.Break(rule, "%s names %s, which is not an earlier event", ref.Field, ref.ID).Try("%s", c.lookupHint(ref))
		case len(ref.Types) > 0 && !slices.Contains(ref.Types, target.Type):
			c.Break(rule, "%s must name a %s, and %s is a %s", ref.Field, event.Join(ref.Types, " or "), ref.ID, target.Type).
				Try("git claimset list --type %s", ref.Types[0])
		}
		return ref.ID
	})
}

// lookupHint is the hint for a reference that names no event.
func (c *Case) lookupHint(ref event.Ref) string {
	if upper := event.ID(strings.ToUpper(string(ref.ID))); c.Record.Get(upper) != nil {
		return "did you mean " + string(upper) + "?"
	}
	if len(ref.Types) == 1 {
		return "see what there is: git claimset list --type " + string(ref.Types[0])
	}
	return "see what there is: git claimset list"
}
