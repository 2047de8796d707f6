package rules

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// The checks in this file apply only to new events. The specification allows what
// they refuse, so a record that has it stays valid, and its reader sees a concern.

// isNew reports whether the event is being written for the first time.
func (c *Case) isNew() bool { return c.Writing && c.Event.Origin == nil }

// soleVerdict refuses a verdict that contradicts the recorded one, or that leaves
// out a deciding run (L17).
func (c *Case) soleVerdict(b *event.Status, t *record.Test, v record.Verdict) {
	if !c.isNew() {
		return
	}
	if v.Recorded != nil && !c.Record.Same(v.Recorded.ID, c.Event.Supersedes) && !v.Rule.Computed() && v.Result() != b.To {
		c.Fail(errRecordedAlready(t, v))
	}
	if omitted := t.Uncited(b); len(omitted) > 0 {
		c.Break(L17, "a verdict cites every deciding run or its results, and this one leaves out %s", event.Join(omitted, ", ")).
			Try("git claimset verdict %s --record", b.Plan)
	}
}

func errRecordedAlready(t *record.Test, v record.Verdict) *Violation {
	return Refuse(L17, "%s already records %s as %s under %s", v.Recorded.ID, v.Hypothesis, v.Result(), t.ID()).
		Try("if that was an error, correct it with git claimset status --supersedes %s", v.Recorded.ID)
}

// MayDropApproval reports whether a writer may take the need for approval out of a
// plan. Only a person may, and not from inside a coding agent's harness.
func (env Env) MayDropApproval(r *record.Record, by event.ID) bool {
	return env.Harness == "" && r.ActorKind(by) != event.Agent
}

// keepsApproval refuses an agent's correction that drops requires_approval (L23).
func (c *Case) keepsApproval(b *event.Plan) {
	old := event.As[event.Plan](c.Record.Get(c.Event.Supersedes))
	if c.isNew() && old != nil && old.RequiresApproval && !b.RequiresApproval && !c.MayDropApproval(c.Record, c.Event.By) {
		c.Break(L23, "%s requires approval, and only a person can drop that", c.Event.Supersedes).Try("give --requires-approval")
	}
}

// ownDispute refuses the correction of a dispute by anyone but whoever raised it (L9).
func (c *Case) ownDispute() {
	r, e := c.Record, c.Event
	old := r.Get(e.Supersedes)
	if c.isNew() && record.IsOpenDispute(old) && !r.Same(e.By, old.By) && !r.Same(e.By, record.Speaker(old)) {
		c.Break(L9, "%s raised the dispute %s, so only they can record how it ended", record.Speaker(old), old.ID).
			Try(`answer it, and ask them to look again: git claimset note "…" --refers-to %s`, old.ID)
	}
}

// Retractable checks a request by an actor to retract a run. Its author may, and so
// may any person; another agent disputes it instead.
func Retractable(r *record.Record, run, by event.ID) error {
	e := r.Get(run)
	if e == nil || e.Type != event.TypeRun {
		return Refuse(L12, "%s is not a run of this record", run).Try("git claimset list --type run")
	}
	if earlier, done := r.Retractions()[run]; done {
		return Refuse(Record, "%s is retracted already, by %s", run, earlier.Decision).Try("git claimset show %s", earlier.Decision)
	}
	if r.ActorKind(by) == event.Agent && !r.Same(by, e.By) {
		return Refuse(Record, "%s was made by %s, and an agent retracts only its own runs", run, e.By).
			Try(`dispute it: git claimset check %s --outcome disputed --extent full --notes "…"`, run)
	}
	return nil
}
