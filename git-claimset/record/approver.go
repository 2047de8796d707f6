package record

import (
	"cmp"
	"fmt"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
)

// NameApprover returns the body of the note that names a plan's approver. It has
// effect only as the next event after that version of the plan, by the same writer.
func NameApprover(plan, person event.ID) *event.Note {
	return convention.Approver{Plan: plan, Person: person}.Body()
}

// ApproverNamedIn returns the plan and the person that e names, if e is such a note.
func ApproverNamedIn(e *event.Event) (plan, person event.ID, ok bool) {
	a, ok := convention.ApproverIn(e)
	return a.Plan, a.Person, ok
}

// Approver returns the person whose approval this version of a plan needs, or "" if
// it names nobody. Corrections keep the approver, unless the approver writes the
// correction and names another.
func (r *Record) Approver(version event.ID) (approver event.ID) {
	for _, plan := range r.Chain(version) {
		if note := r.following(plan); note != nil && note.By == plan.By && (approver == "" || r.Same(approver, plan.By)) {
			if named, ok := convention.ApproverIn(note); ok && named.Plan == plan.ID {
				approver = r.Root(named.Person)
			}
		}
		if plan.ID == version {
			break
		}
	}
	return approver
}

// following returns the next event of the log that e was written in, or nil.
func (r *Record) following(e *event.Event) *event.Event {
	for _, next := range r.events[r.Position(e.ID)+1:] {
		if next.ID.Log() == e.ID.Log() {
			return next
		} else if next.Origin == nil {
			break
		}
	}
	return nil
}

// NeedsApproval reports whether this version of a plan may only run once it is approved.
func (r *Record) NeedsApproval(version event.ID) bool {
	plan := event.As[event.Plan](r.Get(version))
	return plan != nil && (plan.RequiresApproval || r.Approver(version) != "")
}

// Speaker returns the person for whom e was relayed, or else its writer.
func Speaker(e *event.Event) event.ID { return cmp.Or(RelayedFor(e), e.By) }

// A Rejection is a person's refusal to approve a plan.
type Rejection struct {
	Decision event.ID `json:"decision"`
	Person   event.ID `json:"person"`
	convention.Rejection
	At    event.Time `json:"at"`
	Proof Proof      `json:"proof"`
}

func (r Rejection) String() string {
	return fmt.Sprintf("%s %s rejected by %s, %s: %s", r.Decision, r.Plan, r.Person, r.Proof, r.Why)
}

// Reject returns the body of the decision that rejects a plan. An agent that relays
// it gives the person as onBehalfOf.
func Reject(plan event.ID, why string, onBehalfOf event.ID) *event.Decision {
	return convention.Rejection{Plan: plan, Why: why, OnBehalfOf: onBehalfOf}.Body()
}

// RejectedIn returns the plan that e rejects, or "".
func RejectedIn(e *event.Event) event.ID {
	if rejection, ok := convention.RejectionIn(e); ok {
		return rejection.Plan
	}
	return ""
}

// Rejection returns the latest rejection of a plan that is in force, or nil. It
// lasts, through any correction of itself or of the plan, until the same person
// approves the plan. If the plan names an approver, nobody else's counts.
func (r *Record) Rejection(plan event.ID) *Rejection {
	for _, e := range slices.Backward(r.All(event.TypeDecision)) {
		no, ok := convention.RejectionIn(e)
		if !ok || r.Get(plan) == nil || !r.Same(no.Plan, plan) {
			continue
		}
		person := Speaker(e)
		if approver := r.Approver(r.Latest(plan).ID); approver != "" && !r.Same(approver, person) {
			continue
		}
		if !slices.ContainsFunc(r.Current(event.TypeApproval), func(yes *event.Event) bool {
			a := event.As[event.Approval](yes) // a withheld approval may be the one
			return r.Before(e.ID, yes.ID) && (a == nil || r.Same(a.Target, plan) && r.Same(Speaker(yes), person))
		}) {
			return &Rejection{e.ID, person, no, e.At, r.ProofOf(e)}
		}
	}
	return nil
}
