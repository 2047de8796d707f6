package record

import (
	"fmt"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
)

// An Approval says who approved what. One that an agent recorded for a person
// is relayed: the tool cannot tell whether its words are genuine (§5.8). So is one
// that was written in a person's name from inside an agent's harness.
type Approval struct {
	ID      event.ID `json:"id"`
	Target  event.ID `json:"target"`
	By      event.ID `json:"by"`
	Relayed bool     `json:"relayed"`
	event.Relay
	// Harness is set if it was written in a person's name from inside that harness.
	Harness string `json:"harness,omitempty"`
	// Confirmed names the approval in which the person later gave a relayed one
	// in their own name.
	Confirmed event.ID `json:"confirmed_in,omitempty"`
	// Outdated names the latest version of the target, if that came after the approval.
	Outdated event.ID `json:"outdated_by,omitempty"`
	Proof    Proof    `json:"proof"`
	// Approver is set if the plan names another person, so that this approval does not count.
	Approver event.ID `json:"approver,omitempty"`

	proofRemark string
}

func (a Approval) String() string {
	text := fmt.Sprintf("%s %s approved by %s%s", a.ID, a.Target, a.By, a.proofRemark)
	if a.Harness != "" {
		text = fmt.Sprintf("%s %s approved in the name of %s from inside %s, which counts as relayed", a.ID, a.Target, a.By, a.Harness)
	} else if a.Relayed {
		text = fmt.Sprintf("%s %s approved by %s, relayed by %s: “%s”", a.ID, a.Target, a.OnBehalfOf, a.By, a.Words)
	}
	if a.Approver != "" {
		text += "; does not count, as the approver is " + string(a.Approver)
	}
	if a.Confirmed != "" {
		text += "; confirmed in " + string(a.Confirmed)
	}
	if a.Outdated != "" {
		text += "; given before the correction " + string(a.Outdated)
	}
	return text
}

// MarkHarness records that an approval, a check or a decision in a person's name
// is being written from inside a coding agent's harness.
func MarkHarness(q *event.Quoted, harness string) { convention.MarkHarness(q, harness) }

// Approvals returns the readable approvals of a record.
func (r *Record) Approvals() []Approval { return r.approvalsAmong(r.Current(event.TypeApproval)) }

// ApprovalsOf returns the readable approvals of any version of target.
func (r *Record) ApprovalsOf(target event.ID) []Approval {
	return r.approvalsAmong(slices.DeleteFunc(r.Current(event.TypeApproval), func(e *event.Event) bool {
		a := event.As[event.Approval](e)
		return a == nil || !r.Same(a.Target, target)
	}))
}

func (r *Record) approvalsAmong(events []*event.Event) []Approval {
	type consent struct{ person, version event.ID }
	var all []Approval
	relayed := map[consent][]int{}
	for _, e := range events {
		body := event.As[event.Approval](e)
		if body == nil {
			continue
		}
		a := Approval{ID: e.ID, Target: body.Target, By: e.By, Relayed: body.OnBehalfOf != "", Relay: body.Relay}
		if harness := convention.HarnessOf(body.Quoted); harness != "" && !a.Relayed {
			a.Relayed, a.OnBehalfOf, a.Harness = true, e.By, harness
		}
		version := body.Target
		if seen := r.AsOf(version, e.ID); seen != nil {
			if version = seen.ID; r.Latest(version) != seen {
				a.Outdated = r.Latest(version).ID
			}
		}
		a.Proof, a.proofRemark = r.ProofOf(e), r.ProofRemark(e)
		if approver := r.Approver(version); approver != "" && !r.Same(approver, Speaker(e)) {
			a.Approver = approver
		}
		if a.Relayed {
			key := consent{r.Root(a.OnBehalfOf), version}
			relayed[key] = append(relayed[key], len(all))
		} else {
			key := consent{r.Root(a.By), version}
			for _, i := range relayed[key] {
				all[i].Confirmed = a.ID
			}
			delete(relayed, key)
		}
		all = append(all, a)
	}
	return all
}

// Unconfirmed returns the approvals that were relayed for a person, or for anyone
// if that is "", and that the person can still give in their own name.
func (r *Record) Unconfirmed(person event.ID) []Approval {
	return slices.DeleteFunc(r.Approvals(), func(a Approval) bool {
		return !a.Relayed || a.Confirmed != "" || a.Outdated != "" || person != "" && !r.Same(a.OnBehalfOf, person)
	})
}
