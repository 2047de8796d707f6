package rules

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

func (c *Case) term(b *event.Term) {
	c.Need("term", b.Term)
	c.Need("definition", b.Definition)
	OneOf(c, "kind", b.CurrentKind(), event.TermKinds)
}

func (c *Case) hypothesis(b *event.Hypothesis) {
	c.Need("statement", b.Statement)
	c.Need("question", string(b.Question))
	OneOf(c, "origin", b.Origin, []string{event.APriori, event.FromExploration})
	if b.Origin == event.FromExploration && len(b.PromptedBy) == 0 {
		c.Break(Schema, "a hypothesis from exploration names what suggested it").Try("give --prompted-by with the runs, results or notes")
	}
	if b.About != nil {
		c.about(b)
	}
	c.independence(b)
}

// independence checks that a hypothesis stated after a run says how it relates
// to what was seen (L31). A correction is dated by its first version.
func (c *Case) independence(b *event.Hypothesis) {
	r := c.Record
	if !c.Event.Raw.Get("independence").IsNull() && event.Blank(b.Independence) {
		c.Break(Schema, "independence is left out, or says what the hypothesis rests on")
	}
	runs := r.All(event.TypeRun)
	if c.Event.Origin != nil { // a merged event: only the runs of its own log certainly came first
		runs = slices.DeleteFunc(slices.Clone(runs), func(run *event.Event) bool { return run.ID.Log() != c.Event.ID.Log() })
	}
	switch {
	case !r.Features.Independence || len(runs) == 0 || b.Origin == event.FromExploration || b.Independence != "":
	case c.Event.Supersedes != "" && r.Before(r.Root(c.Event.Supersedes), runs[0].ID):
	default:
		c.Break(L31, "%s was run before this hypothesis was stated, so it must say whether results suggested it", runs[0].ID).
			Try(`if they did, give --from-exploration --prompted-by RUN; if not, --independence "what it rests on, and why the runs played no part"`)
	}
}

func (c *Case) about(b *event.Hypothesis) {
	about := b.About
	if event.Blank(about.Relation) || slices.ContainsFunc(about.Slots(), func(s *string) bool { return event.Blank(*s) }) {
		c.Break(Schema, "about needs a subject and a relation, and none of its parts may be blank").Try("give --subject and --relation")
	}
	for _, key := range canon.UnknownKeys[event.About](c.Event.Raw.Get("about")) {
		c.Break(Schema, "about has no part called %q", key)
	}
	var marked []event.ID
	event.ReplaceMarks(b.Statement, func(m event.Mark) string {
		marked = append(marked, m.ID)
		return ""
	})
	for _, id := range about.Terms() {
		if !slices.Contains(marked, id) {
			c.Break(L21, "about names %s, which the statement does not mark", id).Try("write it in the statement as [[%s:its name]]", id)
		}
	}
	if !about.Object.IsList {
		return
	}
	if len(about.Object.Slots) == 0 {
		c.Break(Schema, "a list of objects cannot be empty")
	}
	for _, slot := range about.Object.Slots {
		id, isTerm := event.TermIn(slot)
		if term := record.Body[event.Term](c.Record, id); !isTerm || term != nil && term.CurrentKind() != "variable" {
			c.Break(L21, "a list of objects holds only terms of kind variable, and %s is not one", slot)
		}
	}
}

func (c *Case) assumption(b *event.Assumption) {
	c.Need("statement", b.Statement)
	OneOf(c, "category", b.Category, event.AssumptionCategories)
	OneOf(c, "check", b.Check, event.AssumptionChecks)
	if (b.Check == "tested" || b.Check == "sensitivity_analysed") && b.CheckEvidence == "" {
		c.Break(Schema, "an assumption that is %s names its evidence", b.Check).Try("give --check-evidence with the run or result")
	}
	if b.Category == "axiom" && b.Check != "untestable" {
		c.Break(Schema, "an axiom is untestable").Try("give --check untestable")
	}
}

func (c *Case) decision(b *event.Decision) {
	if event.Blank(b.Text) {
		c.Break(L7, "a decision says what was chosen and why")
	}
	if b.Void != nil {
		c.void(b)
	} else if b.Relay != (event.Relay{}) {
		c.Break(Schema, "only a decision that voids a plan is relayed for a person")
	}
}

func (c *Case) paper(b *event.Paper) {
	r := c.Record
	if !event.ValidName(b.Name) {
		c.Break(L18, "%q cannot name a paper: use %s", b.Name, event.NameRule)
	}
	if len(b.Questions) == 0 {
		c.Break(L18, "a paper reports at least one question").Try("give --questions Q1")
	}
	for _, e := range r.Current(event.TypePaper) {
		other := event.As[event.Paper](e)
		if other == nil || r.Same(e.ID, c.Event.Supersedes) {
			continue
		}
		if other.Name == b.Name {
			c.Break(L18, "%s is already the paper called %s", e.ID, b.Name).Try("to change it, add --supersedes %s", e.ID)
		}
		for _, q := range b.Questions {
			if _, taken := r.Among(other.Questions, q); taken {
				c.Break(L18, "%s is already reported in the paper %s", q, other.Name).Try("first take it out of that paper, with --supersedes %s", e.ID)
			}
		}
	}
}
