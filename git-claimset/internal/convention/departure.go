package convention

import (
	"strings"

	"claimset/git-claimset/event"
)

const (
	departurePrefix = "Departure from the plan: "
	reasonPrefix    = "\nReason: "
)

// A Departure is a deviation from a plan that concerns no run, as when it comes
// before the first. A deviation must name a run, so this is stored as a decision
// that affects only the plan.
type Departure struct {
	Plan   event.ID `json:"plan"`
	Text   string   `json:"text"`
	Reason string   `json:"reason"`
}

// Body returns the decision that records the departure.
func (d Departure) Body() *event.Decision {
	return &event.Decision{Text: departurePrefix + d.Text + reasonPrefix + d.Reason, Affects: []event.ID{d.Plan}}
}

// DepartureIn returns the departure that e records, if it records one.
func DepartureIn(e *event.Event) (d Departure, ok bool) {
	b := event.As[event.Decision](e)
	if b == nil || len(b.Affects) != 1 || b.Affects[0].Type() != event.TypePlan {
		return d, false
	}
	text, ok := strings.CutPrefix(b.Text, departurePrefix)
	d.Plan = b.Affects[0]
	d.Text, d.Reason, _ = strings.Cut(text, reasonPrefix)
	return d, ok
}
