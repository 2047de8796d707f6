package convention

import (
	"strings"

	"claimset/git-claimset/event"
)

const rejectionPrefix = "Approval refused: "

// A Rejection says no to a plan, or withdraws an earlier yes. It is stored as a
// decision whose text begins with "Approval refused: ", and which affects only that
// plan. If an agent relays it, the decision is prompted by the person.
type Rejection struct {
	Plan       event.ID `json:"plan"`
	Why        string   `json:"why"`
	OnBehalfOf event.ID `json:"on_behalf_of,omitempty"`
}

// Body returns the decision that records the rejection.
func (r Rejection) Body() *event.Decision {
	d := &event.Decision{Text: rejectionPrefix + r.Why, Affects: []event.ID{r.Plan}}
	if r.OnBehalfOf != "" {
		d.PromptedBy = []event.ID{r.OnBehalfOf}
	}
	return d
}

// RejectionIn returns the rejection that e records, if it records one.
func RejectionIn(e *event.Event) (r Rejection, ok bool) {
	if e.Type != event.TypeDecision {
		return r, false
	}
	d := event.As[event.Decision](e)
	if d == nil || len(d.Affects) != 1 || d.Affects[0].Type() != event.TypePlan {
		return r, false
	}
	r.Plan = d.Affects[0]
	if len(d.PromptedBy) == 1 && d.PromptedBy[0].Type() == event.TypeActor {
		r.OnBehalfOf = d.PromptedBy[0]
	}
	r.Why, ok = strings.CutPrefix(d.Text, rejectionPrefix)
	return r, ok
}
