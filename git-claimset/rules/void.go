package rules

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// void checks a decision that sets a plan aside (L37). So that voiding is not a
// free second attempt, the defect must be recorded before the repeat is planned,
// the repeat must be the same test, and a person must make the decision.
func (c *Case) void(b *event.Decision) {
	r, void := c.Record, b.Void
	c.voidsAsPerson(b.Relay)
	if void.Plan == "" || void.RepeatedBy == "" || len(void.Defects) == 0 {
		c.Break(L37, "a void names the plan, its repeat, and at least one deviation that records the defect")
		return
	}
	plan, repeat := r.Test(void.Plan), r.Test(void.RepeatedBy)
	if plan == nil || repeat == nil {
		return // reported as a bad reference
	}
	// Two agents may have voided it independently, and their logs must still merge.
	if earlier := plan.Void(); earlier != nil && c.Event.Origin == nil && !r.Same(earlier.Decision, c.Event.Supersedes) {
		c.Break(L37, "%s is void already, by %s", void.Plan, earlier.Decision).Try("git claimset verdict %s", void.Plan)
	}
	switch {
	case r.Same(void.Plan, void.RepeatedBy):
		c.Break(L37, "%s cannot be its own repeat", void.Plan).Try("write the repeat as a new plan, without --supersedes")
	case plan.Obscured() || repeat.Obscured():
	case !plan.Plan.Planned() || plan.Plan.Kind != repeat.Plan.Kind:
		c.Break(L37, "a void plan and its repeat are both confirmatory or both estimation plans, and these are %s and %s", plan.Plan.Kind, repeat.Plan.Kind)
	case !plan.Decided():
		c.Break(L37, "%s is not decided yet, so it has no outcome to set aside", void.Plan).Try("git claimset verdict %s", void.Plan)
	case !repeat.Decided():
		c.Break(L37, "the repeat %s is not decided yet", void.RepeatedBy).Try("git claimset run --plan %s -- COMMAND", void.RepeatedBy)
	default:
		c.repeatFollows(void, plan, repeat)
		if changed := c.changedParts(plan, repeat); len(changed) > 0 {
			c.Break(L37, "%s is another test than %s: they differ in %s", repeat.ID(), plan.ID(), event.Join(changed, ", ")).
				Try("a repeat changes only the design, the setup, the choices and the code")
		}
	}
}

func (c *Case) voidsAsPerson(relay event.Relay) {
	c.relay(L37, "the decision to void a plan", relay, true)
}

// MayVoid checks that a decision to void a plan would come from a person (L37). It
// is for asking early, before the plan is repeated.
func MayVoid(r *record.Record, by event.ID, relay event.Relay) error {
	c := &Case{Record: r, Event: event.New(event.Header{Type: event.TypeDecision, At: event.Now(), By: by}, "{}")}
	c.Writing = true
	c.voidsAsPerson(relay)
	return Err(c.found)
}

// repeatFollows checks the order of the defective run, the deviations and the repeat.
func (c *Case) repeatFollows(void *event.Void, plan, repeat *record.Test) {
	r, planned := c.Record, repeat.ID()
	if c.Writing { // another tool may date a plan by the version that was run
		planned = r.Root(planned)
	}
	if first := plan.Runs[0].ID; r.Before(planned, first) {
		c.Break(L37, "%s was written before %s, the first run of %s, so it is no answer to a defect", planned, first, void.Plan)
	}
	for _, id := range void.Defects {
		switch d := record.Body[event.Deviation](r, id); {
		case d != nil && (!r.Same(d.Plan, void.Plan) || !plan.Decides(d.Run)):
			c.Break(L37, "the defect %s must name %s and one of its deciding runs (%s)", id, void.Plan, event.Join(event.IDs(plan.Runs), ", "))
		case r.Before(planned, r.Root(id)):
			c.Break(L37, "the defect %s was recorded after the repeat %s was planned", id, planned).
				Try("a defect is recorded first, with git claimset deviate; then the repeat is planned and run")
		}
	}
}

// changedParts returns the fields that must be the same in a repeat, and are not.
func (c *Case) changedParts(plan, repeat *record.Test) []string {
	fixed := []string{"hypotheses", "question", "estimands", "analysis", "decision", "criterion", "runs", "data", "holdout", "exclusions", "diagnostics"}
	if c.Writing {
		fixed = append(fixed, "ext") // where the counts that a rule reads are defined
	}
	a, b := c.normalised(plan), c.normalised(repeat)
	return slices.DeleteFunc(fixed, func(key string) bool { return a.Get(key) == b.Get(key) || canon.Equal(a.Get(key), b.Get(key)) })
}

// normalised returns a plan in a form that is equal for equivalent plans.
func (c *Case) normalised(t *record.Test) canon.Value {
	plan := event.Decode(event.TypePlan, t.Version.Raw).(*event.Plan)
	plan.Refs(func(ref event.Ref) event.ID { return c.Record.Root(ref.ID) })
	slices.Sort(plan.Hypotheses)
	slices.Sort(plan.Diagnostics)
	plan.Runs = canon.Int(plan.RunsNeeded())
	return canon.Marshal(plan)
}
