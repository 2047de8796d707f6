package rules

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
)

// estimationParts checks that the fields added in v0.22 are used only in the
// versions and kinds of plan that allow them.
func (c *Case) estimationParts(b *event.Plan) {
	estimates := b.Question != "" || b.Estimands != nil
	switch f := c.Record.Features; {
	case !f.Estimation && (estimates || b.Kind == event.Estimation || b.Diagnostics != nil):
		c.Break(Schema, "estimation plans and diagnostics came with v0.22, and this record was begun under v%s", f.Version).
			Try("a record keeps its version; a study for them begins with git claimset setup --spec-version 0.23")
	case estimates && b.Kind != event.Estimation:
		c.Break(Schema, "only an estimation plan has a question and estimands").Try("give --kind estimation")
	case b.Diagnostics != nil && !b.Planned():
		c.Break(Schema, "an exploratory plan has no diagnostics").Try("leave out --diagnostic")
	case b.Diagnostics != nil:
		c.diagnostics(b.Diagnostics)
	}
}

func (c *Case) diagnostics(names []string) {
	if len(names) == 0 || slices.ContainsFunc(names, event.Blank) {
		c.Break(Schema, "diagnostics is left out, or lists the names of variables")
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			c.Break(Schema, "the diagnostic %q is named twice", name)
		}
	}
}

// estimation checks a plan that fixes what to report (L32).
func (c *Case) estimation(b *event.Plan) {
	if b.Question == "" {
		c.Break(L32, "an estimation plan names the question it answers").Try("give --question Q1")
	}
	if len(b.Hypotheses) > 0 || b.Decision != nil || b.Criterion != "" {
		c.Break(L32, "an estimation plan decides nothing, so it has no hypotheses and no rule").Try("to test a hypothesis too, write a second plan")
	}
	if len(b.Estimands) == 0 {
		c.Break(L32, "an estimation plan names the values it will report").Try("give --estimand NAME=VARIABLE")
	}
	c.runsNeeded(L32, b)
	for _, e := range b.Estimands {
		for _, problem := range decision.QuantityProblems(e.Key, e.Value.Quantity, b.RunsNeeded()) {
			c.Break(L32, "%s", strings.Replace(problem, " quantity", " estimand", 1))
		}
		written := c.Event.Raw.Get("estimands").Get(e.Key)
		unknown := canon.UnknownKeys[event.Estimand](written)
		for _, former := range []string{"quantity", "count"} { // keys of a quantity before v0.20
			if written.Get(former) != "" {
				unknown = append(unknown, former)
			}
		}
		for _, key := range unknown {
			c.Break(L32, "the estimand %s cannot have %q", e.Key, key)
		}
	}
}
