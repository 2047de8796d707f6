package report

import (
	"fmt"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// An Approval says who approved what. One that an agent recorded for a person
// is relayed: the tool cannot tell whether its words are genuine (§5.8).
type Approval struct {
	ID      event.ID `json:"id"`
	Target  event.ID `json:"target"`
	By      event.ID `json:"by"`
	Relayed bool     `json:"relayed"`
	event.Relay
	// Confirmed names the approval in which the person later gave a relayed one
	// in their own name.
	Confirmed event.ID `json:"confirmed_in,omitempty"`
	// Outdated names the latest version of the target, if that came after the approval.
	Outdated event.ID `json:"outdated_by,omitempty"`
}

func (a Approval) String() string {
	text := fmt.Sprintf("%s %s approved by %s", a.ID, a.Target, a.By)
	if a.Relayed {
		text = fmt.Sprintf("%s %s approved by %s, relayed by %s: “%s”", a.ID, a.Target, a.OnBehalfOf, a.By, a.Words)
	}
	if a.Confirmed != "" {
		text += "; confirmed in " + string(a.Confirmed)
	}
	if a.Outdated != "" {
		text += "; given before the correction " + string(a.Outdated)
	}
	return text
}

// Approvals returns the readable approvals of a record.
func Approvals(r *record.Record) []Approval { return approvalsAmong(r, r.Current(event.TypeApproval)) }

// ApprovalsOf returns the readable approvals of any version of target.
func ApprovalsOf(r *record.Record, target event.ID) []Approval {
	return approvalsAmong(r, slices.DeleteFunc(r.Current(event.TypeApproval), func(e *event.Event) bool {
		a := event.As[event.Approval](e)
		return a == nil || !r.Same(a.Target, target)
	}))
}

func approvalsAmong(r *record.Record, events []*event.Event) []Approval {
	type consent struct{ person, version event.ID }
	var all []Approval
	relayed := map[consent][]int{}
	for _, e := range events {
		body := event.As[event.Approval](e)
		if body == nil {
			continue
		}
		a := Approval{ID: e.ID, Target: body.Target, By: e.By, Relayed: body.OnBehalfOf != "", Relay: body.Relay}
		version := body.Target
		if seen := r.AsOf(version, e.ID); seen != nil {
			if version = seen.ID; r.Latest(version) != seen {
				a.Outdated = r.Latest(version).ID
			}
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
func Unconfirmed(r *record.Record, person event.ID) []Approval {
	return slices.DeleteFunc(Approvals(r), func(a Approval) bool {
		return !a.Relayed || a.Confirmed != "" || a.Outdated != "" || person != "" && !r.Same(a.OnBehalfOf, person)
	})
}

// Confirmations returns the approvals by which a person gives in their own name
// the relayed ones that are named, or else all that wait for them.
func Confirmations(r *record.Record, person event.ID, named []event.ID) (own []*event.Approval, err error) {
	if r.ActorKind(person) != event.Human {
		return nil, rules.Refuse("L22", "only a person confirms an approval").Try("say who you are with --by; git claimset list --type actor has the IDs")
	}
	chosen, err := toConfirm(r, person, named)
	for _, a := range chosen {
		// One approval confirms all that were relayed for its target.
		if !slices.ContainsFunc(own, func(done *event.Approval) bool { return r.Same(done.Target, a.Target) }) {
			own = append(own, &event.Approval{Target: r.Latest(a.Target).ID, Comment: fmt.Sprintf("Confirms %s, which %s relayed.", a.ID, a.By)})
		}
	}
	return own, err
}

func toConfirm(r *record.Record, person event.ID, named []event.ID) (chosen []Approval, err error) {
	if len(named) == 0 {
		return Unconfirmed(r, person), nil
	}
	all := Approvals(r)
	for _, id := range named {
		i := slices.IndexFunc(all, func(a Approval) bool { return a.Relayed && r.Same(a.ID, id) })
		if i < 0 {
			return nil, rules.Refuse("L12", "%s is not a relayed approval that %s can see", id, person).Try("git claimset confirm lists them; one in an agent's log must be merged first")
		}
		switch a := all[i]; {
		case !r.Same(a.OnBehalfOf, person):
			return nil, rules.Refuse("L22", "%s was relayed for %s, and so %s cannot confirm it", id, a.OnBehalfOf, person).Try("to approve it yourself: git claimset approve %s", a.Target)
		case a.Confirmed != "":
		case a.Outdated != "":
			return nil, rules.Refuse("L23", "%s has been corrected since %s approved it", a.Target, id).Try("read git claimset show %[1]s --diff, then git claimset approve %[1]s", a.Outdated)
		default:
			chosen = append(chosen, a)
		}
	}
	return chosen, nil
}
