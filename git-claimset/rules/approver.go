package rules

import (
	"cmp"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// approved checks that the version of the plan that a test runs under has the
// approval that it needs, and was not rejected before the run started (L23).
func (c *Case) approved(version event.ID, run *event.Run) {
	r := c.Record
	// A run that was already under way must still be recorded as the test.
	if no := r.Rejection(version); no != nil && no.At < run.StartedAt {
		c.Fail(errRejected(no))
		return
	}
	if !r.NeedsApproval(version) || r.Approval(version) != nil {
		return
	}
	if approver := r.Approver(version); approver != "" {
		c.Break(L23, "%s requires the approval of %s, who has given none since that version was written", version, approver).
			Try("ask them; git claimset inbox shows them the plan and the command")
		return
	}
	c.Break(L23, "%s requires approval, and none was given after that version was written", version).
		Try("ask the supervisor, then record the answer: git claimset approve %s", version)
}

func errRejected(no *record.Rejection) *Violation {
	return Refuse(L23, "%s rejected %s in %s, so no test of it starts: %s", no.Person, no.Plan, no.Decision, no.Why).
		Try("correct the plan with --supersedes, and ask them again")
}

// rejection checks a new decision that rejects a plan (L22).
func (c *Case) rejection() {
	r, plan := c.Record, record.RejectedIn(c.Event)
	t := r.Test(plan)
	if !c.Writing || t == nil {
		return
	}
	person, approver := record.Speaker(c.Event), r.Approver(r.Latest(plan).ID)
	switch {
	case cmp.Or(r.ActorKind(person), event.Human) != event.Human:
		c.Break(L22, "a rejection comes from a person, and %s is not one", person).
			Try(`ask the person, and record their answer: --on-behalf-of PERSON --words "their reply"`)
	case record.RelayedFor(c.Event) != "" && r.ActorKind(c.Event.By) != event.Agent:
		c.Break(L22, "only an agent records a rejection on someone's behalf").Try("leave out --on-behalf-of")
	case approver != "" && !r.Same(approver, person):
		c.Break(L22, "%s names %s as its approver, so nobody else can reject it", plan, approver).
			Try(`record your objection: git claimset check %s --outcome disputed --extent full --notes "…"`, plan)
	case t.Decided():
		c.Break(L23, "%s has been run, so there is no test left to stop", plan).
			Try(`record your objection: git claimset check %s --outcome disputed --extent full --notes "…"`, plan)
	}
}

// approverNote checks a new note that names a plan's approver (L22).
func (c *Case) approverNote() {
	r, e := c.Record, c.Event
	plan, person, ok := record.ApproverNamedIn(e)
	if !c.Writing || !ok || r.Get(plan) == nil || r.Get(person) == nil {
		return
	}
	switch current := r.Approver(plan); {
	case r.ActorKind(person) != event.Human:
		c.Break(L22, "an approver is a person, and %s is not one", person).Try("git claimset list --type actor")
	case r.Head().ID != plan || r.Head().By != e.By:
		c.Break(L22, "an approver is named together with the plan").Try("git claimset plan --approver %s", person)
	case current != "" && !r.Same(current, person) && !r.Same(current, e.By):
		c.Break(L22, "the approver of %s is %s, and only they can name another", r.Root(plan), current).
			Try("leave out --approver, which a correction keeps, or write a new plan")
	}
}
