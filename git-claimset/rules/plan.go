package rules

import (
	"strconv"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
)

func (c *Case) plan(b *event.Plan) {
	OneOf(c, "kind", b.Kind, event.PlanKinds)
	c.Need("design", b.Design)
	c.Need("analysis", b.Analysis)
	for _, x := range b.Exclusions {
		c.Need("exclusion's name", x.Name)
		c.Need("exclusion's rule", x.Rule)
	}
	for _, comment := range b.Addresses {
		if _, err := event.ParseCommentID(comment); err != nil {
			c.Break(Schema, "%v", err)
		}
	}
	if b.Setup != nil && len(b.Setup.Terms()) == 0 {
		c.Break(Schema, "a setup names at least one term")
	}
	for _, role := range b.Setup.Roles() {
		if role.Value != nil && len(role.Value) == 0 {
			c.Break(Schema, "the role %s of a setup is left out, or names at least one term", role.Key)
		}
	}
	for _, key := range canon.UnknownKeys[event.Setup](c.Event.Raw.Get("setup")) {
		c.Break(Schema, "a setup has no role called %q", key)
	}
	c.choices(b.Choices)
	c.keepsApproval(b)
	c.estimationParts(b)
	if b.Kind == event.Estimation && c.Record.Features.Estimation {
		c.estimation(b)
	}
	if b.Kind != event.Confirmatory {
		return
	}
	if len(b.Hypotheses) == 0 {
		c.Break(Schema, "a confirmatory plan names the hypotheses it tests").Try("give --hypotheses H1")
	}
	if c.Record.Features.DecisionRules {
		c.decisionRule(b)
	} else if b.Decision == nil && event.Blank(b.Criterion) {
		c.Break(Schema, "a confirmatory plan of a v%s record needs its criterion", c.Record.Features.Version).Try("give --criterion")
	}
}

func (c *Case) runsNeeded(rule Rule, b *event.Plan) {
	if n, err := strconv.Atoi(string(b.Runs)); !b.Runs.IsNull() && (err != nil || n < 1) {
		c.Break(rule, "runs must be a positive whole number")
	}
}

func (c *Case) decisionRule(b *event.Plan) {
	c.runsNeeded(L15, b)
	for _, problem := range decision.Problems(b) {
		c.Break(L15, "%s", problem).Try("see the examples in: git claimset help plan")
	}
	for h, own := range c.Event.Raw.Get("decision").Get("rules").Members() {
		for _, key := range canon.UnknownKeys[event.OwnRules](own) {
			c.Break(L15, "the rules of %s cannot have %q", h, key)
		}
	}
}

func (c *Case) deviation(b *event.Deviation) {
	c.Need("plan", string(b.Plan))
	c.Need("run", string(b.Run))
	c.Need("text", b.Text)
	if event.Blank(b.Reason) {
		c.Break(L7, "a deviation needs its reason").Try("give --reason")
	}
}
