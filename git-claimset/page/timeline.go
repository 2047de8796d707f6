package page

import (
	"cmp"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

// A step is one point on a test's timeline. It has no time if it has not happened.
type step struct {
	What   string
	ID     event.ID
	At     event.Time
	Detail string
	// Overdue marks a step that should have happened by now.
	Overdue bool

	order int // twice its position in the log, so that an anchor falls between two events
}

// timeline returns the steps of a test in the order of the log, which is what
// the rules go by: clocks may be wrong.
func (p *page) timeline(v report.Verdict) []step {
	r, t := p.Record, v.Test
	var steps []step
	add := func(what string, e *event.Event, at event.Time, detail string) {
		steps = append(steps, step{What: what, ID: e.ID, At: at, Detail: detail, order: 2 * r.Position(r.Root(e.ID))})
	}
	var firstRun *event.Event
	start := 2 * len(r.Events())
	if len(v.DecidingRuns) > 0 {
		firstRun, start = r.Get(v.DecidingRuns[0]), 2*r.Position(v.DecidingRuns[0])
	}
	missing := func(what string) {
		steps = append(steps, step{What: what, Overdue: firstRun != nil, order: start - 1})
	}

	for i, version := range r.Chain(t.ID()) {
		m := step{What: "Plan", ID: version.ID, At: version.At, Detail: "by " + p.actor(version.By), order: 2 * r.Position(version.ID)}
		if i > 0 {
			m.What = "Corrected"
		}
		if r.Before(t.ID(), version.ID) {
			m.Detail = "after the run, so it does not count"
		}
		steps = append(steps, m)
	}
	if approval := r.Approval(t.ID()); approval != nil {
		add("Approval", approval, approval.At, p.approver(approval))
	} else if t.Plan.RequiresApproval {
		missing("No approval")
	}
	if receipt := record.AnchorBetween(p.Verified.Logs.Receipts, t.Version, firstRun); receipt != nil {
		order := max(2*receipt.Seq-1, 2*r.Position(t.ID())+1)
		steps = append(steps, step{What: "Anchor", At: receipt.At, Detail: describeReceipt(*receipt), order: min(order, start-1)})
	} else {
		missing("No anchor")
	}
	for _, id := range v.DecidingRuns {
		if e := r.Get(id); e.Withheld() {
			add("Run", e, e.At, "withheld")
		} else {
			run := event.As[event.Run](e)
			add("Run", e, run.StartedAt, string(run.ExitStatus))
		}
	}
	for _, verdict := range t.Verdicts() {
		if e := verdict.Recorded; e != nil {
			add("Verdict", e, e.At, string(verdict.Hypothesis)+" "+words(event.As[event.Status](e).To))
		}
	}
	if void := t.Void(); void != nil {
		e := r.Get(void.Decision)
		add("Void", e, e.At, "by "+p.actor(void.By)+", repeated by "+string(void.RepeatedBy))
	}
	if !v.Decided && len(v.Withheld) == 0 {
		steps = append(steps, step{What: "Run to come", order: 2 * len(r.Events())})
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.order, b.order) })
	return steps
}

func (p *page) approver(e *event.Event) string {
	if a := event.As[event.Approval](e); a != nil && a.OnBehalfOf != "" {
		return "by " + p.actor(a.OnBehalfOf) + ", as relayed by " + p.actor(e.By)
	}
	return "by " + p.actor(e.By) + p.Record.ProofRemark(e)
}

func describeReceipt(r record.Receipt) string {
	switch r.Service {
	case record.GitRemote:
		return "pushed in " + canon.Short(r.Push().Commit)
	case record.RFC3161:
		return "RFC 3161 timestamp"
	}
	return "service: " + string(r.Service)
}
