package inbox

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

func (r *reader) findWaiting() {
	for _, t := range (report.Situation{Record: r.main}).Pending() {
		if t.AwaitsApproval() {
			r.awaitedPlan(r.main.Latest(t.ID()))
		}
	}
	if r.Person != "" {
		r.approvalsInMyName()
		r.disputes()
	}
	if len(r.inbox.Waiting) > 0 && (r.guessed || r.session.Actor(r.main) == "") {
		r.wait(Item{Kind: Register, Text: "first say who you are in this clone"}, "", "git claimset setup --me")
	}
}

// awaitedPlan lists a plan that cannot run yet, for whoever must act on it.
func (r *reader) awaitedPlan(plan *event.Event) {
	id, label, approver := string(plan.ID), r.main.Labelled(plan.ID), r.main.Approver(plan.ID)
	show, again := r.command("show", id), ""
	if no := r.main.Rejection(plan.ID); no != nil && r.main.Before(no.Decision, plan.ID) {
		approver, again, show = no.Person, ", corrected since it was rejected,", r.command("show", id, "--diff")
	} else if no != nil {
		item := r.item(Rejected, r.main.Get(no.Decision), "%s rejected %s: %s", r.who(no.Person), label, no.Why)
		if r.isMe(plan.By) && !r.isMe(no.Person) {
			r.wait(item, show, r.command("next"))
		} else {
			item.Kind = Pending
			r.tell(item, "")
		}
		return
	}
	whose := "approval"
	if r.isMe(approver) {
		whose = "your approval"
	} else if approver != "" {
		whose = "the approval of " + r.who(approver)
	}
	item := r.item(Approve, plan, "%s by %s%s needs %s: %s", label, r.who(plan.By), again, whose, report.Gist(plan))
	// Someone who is not known here may be the approver. An author is not asked to approve their own plan.
	if r.Person == "" || r.isMe(approver) || approver == "" && (r.guessed || !r.isMe(plan.By)) {
		r.wait(item, show, r.write("approve", id))
		return
	}
	item.Kind = Pending
	r.inbox.New = append(r.inbox.New, item) // however old it is
}

func (r *reader) approvalsInMyName() {
	for _, a := range r.main.Unconfirmed(r.Person) {
		text := "“" + a.Words + "”"
		if a.Harness != "" {
			text = "written from inside " + a.Harness
		}
		r.wait(r.item(Confirm, r.main.Get(a.ID), "%s approves %s in your name, relayed and not confirmed: %s", a.ID, a.Target, text),
			r.command("show", string(a.Target)), r.write("confirm", string(a.ID)))
	}
	// A host without the server's hook lets these through.
	for _, e := range r.main.All(event.TypeApproval) {
		if _, err := r.main.SignedWith(e); err != nil && r.isMe(e.By) && len(r.main.SigningKeys(e)) > 0 {
			r.wait(r.item(Problem, e, "%s is in your name, and %v", e.ID, err), "", r.command("verify", "--remote"))
		}
	}
}

func (r *reader) disputes() {
	for _, e := range r.main.OpenDisputes() {
		check := event.As[event.Check](e)
		if slices.ContainsFunc(r.main.Chain(check.Target), func(version *event.Event) bool { return r.isMe(version.By) }) {
			r.wait(r.item(Dispute, e, "%s disputes your %s (%s): %s", r.who(record.Speaker(e)), check.Target, r.main.ProofOf(e), check.Notes),
				r.command("show", string(e.ID)), r.command("next"))
		}
	}
}
