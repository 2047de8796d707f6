package rules

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

func (c *Case) status(b *event.Status) {
	c.Need("target", string(b.Target))
	OneOf(c, "the status", b.To, event.Standings)
	if event.Blank(b.Rationale) {
		c.Break(L7, "a change of status needs its reason").Try("give --why")
	}
	if b.To == event.Revised && b.RevisedTo == "" {
		c.Break(L7, "a revised hypothesis names the one that replaces it").Try("record the new hypothesis, then give --revised-to")
	}
	if c.Writing && b.RevisedTo != "" && c.Record.Same(b.RevisedTo, b.Target) {
		c.Break(L7, "a hypothesis is revised to a new one, not to a version of itself").Try("record the new hypothesis without --supersedes")
	}
	if b.To.IsOutcome() && len(b.Evidence) == 0 {
		c.Break(Schema, "the status %s needs evidence", b.To).Try("give --evidence with the runs or results, or the hypotheses it follows from")
	}
	if _, own := c.Record.Among(b.Evidence, b.Target); own && c.Writing && b.To.IsOutcome() {
		c.Break(L6, "%s cannot be its own premise", b.Target).Try("leave it out of --evidence")
	}
	if b.To == event.Supported {
		c.notCircular(b)
	}
	if c.Record.Features.DecisionRules {
		c.verdict(b)
	}
}

// notCircular checks that exploration does not confirm itself (L6).
func (c *Case) notCircular(b *event.Status) {
	r := c.Record
	h := record.Body[event.Hypothesis](r, b.Target)
	if h == nil {
		return
	}
	for _, id := range b.Evidence {
		_, prompted := r.Among(h.PromptedBy, id)
		if prompted || slices.Contains(h.PromptedBy, r.RunOf(id)) {
			c.Break(L6, "%s suggested %s, so it cannot also support it", id, b.Target).
				Try("test it on new data: git claimset plan --hypotheses %s --new-data …", b.Target)
		}
	}
}

// verdict checks a status that names a plan or cites its deciding runs (L17).
func (c *Case) verdict(b *event.Status) {
	r := c.Record
	if b.Plan == "" {
		c.unplannedStatus(b)
		return
	}
	t := r.Test(b.Plan)
	if t == nil {
		return
	}
	h, named := r.Among(t.Plan.Hypotheses, b.Target)
	// A withheld run may have been made under another version of the plan.
	versionKnown := !t.Version.Withheld() && (!t.Obscured() || len(r.Chain(b.Plan)) == 1)
	mayDecide := func(id event.ID) bool {
		return t.Decides(id) || id.Type() == event.TypeResult && r.Get(id) != nil && r.Get(id).Withheld()
	}
	switch {
	case !b.To.IsOutcome():
		c.Break(L17, "a verdict is supported, not_supported or inconclusive").Try("leave out --plan")
	case !versionKnown:
	case t.IsEstimation():
		c.Break(L17, "%s is an estimation plan, and gives no verdict", b.Plan).Try("leave out --plan")
	case !named:
		c.Break(L17, "%s does not test %s", b.Plan, b.Target).Try("git claimset show %s", b.Plan)
	case !t.Plan.Planned():
		c.Break(L17, "%s is exploratory, and gives no verdict", b.Plan).Try("leave out --plan")
	case t.Obscured():
	case !t.Decided():
		c.Break(L17, "%s is not decided yet: it has %d of its %d runs", b.Plan, len(t.Runs), t.Plan.RunsNeeded()).
			Try("git claimset run --plan %s -- COMMAND", b.Plan)
	case !slices.ContainsFunc(b.Evidence, mayDecide):
		c.Break(L17, "a verdict cites the deciding runs (%s) or their results", event.Join(event.IDs(t.Runs), ", ")).
			Try("git claimset verdict %s --record", b.Plan)
	default:
		v := t.Verdict(h)
		c.rowsReadable(t, v)
		c.outcome(b, v)
		c.soleVerdict(b, t, v)
	}
}

func (c *Case) unplannedStatus(b *event.Status) {
	r := c.Record
	if c.Writing && b.Rule != "" {
		c.Break(L17, "--rule says which rule of a plan was met, so it needs --plan")
	}
	for _, e := range r.RunsBehind(b.Evidence) {
		run := event.As[event.Run](e)
		if run == nil {
			continue
		}
		if t := r.Test(run.Plan); t != nil && t.Decided() && t.Decides(e.ID) {
			if _, named := r.Among(t.Plan.Hypotheses, b.Target); named {
				c.Break(L17, "%s decides %s, so a status of %s that cites it is a verdict and must name the plan", e.ID, t.ID(), b.Target).
					Try("git claimset verdict %s --record", t.ID())
			}
		}
	}
}

func (c *Case) outcome(b *event.Status, v record.Verdict) {
	judged, stated := event.RuleOutcomes[b.Rule]
	switch {
	case !v.Rule.Computed() && !stated:
		c.Break(L17, "the rules of %s are text, so the verdict says which was met", b.Plan).Try("give --rule supported, not_supported or neither")
	case !v.Rule.Computed() && judged != b.To:
		c.Break(L17, "when the rule met is %s, the outcome is %s, not %s", b.Rule, judged, b.To)
	case v.Outcome != "" && v.Outcome != b.To:
		c.Break(L17, "the rule of %s gives %s for %s, not %s", b.Plan, v.Outcome, b.Target, b.To).Try("git claimset verdict %s --record", b.Plan)
	}
}

// notAfterVerdict refuses a result that a plan's rule reads, if the verdict has
// already been recorded without it (L17).
func (c *Case) notAfterVerdict(b *event.Result) {
	r := c.Record
	statuses := r.All(event.TypeStatus)
	if len(statuses) == 0 || r.Before(statuses[len(statuses)-1].ID, b.Run) {
		return // the common case: no status since the run
	}
	t := r.TestReading(r.Get(b.Run), &b.Observation)
	if t == nil {
		return
	}
	for _, v := range t.Verdicts() {
		if v.Recorded != nil {
			c.Break(L17, "the rule of %s reads this result, which comes after the verdict %s", t.ID(), v.Recorded.ID)
		}
	}
}
