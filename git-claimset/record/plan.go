package record

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
)

// PlanExtras are a plan's command, the file that it came from, and its secondary outcomes.
type PlanExtras = convention.Extras

// ExtrasOf returns the extras of a plan.
func ExtrasOf(plan *event.Plan) PlanExtras { return convention.ExtrasOf(plan) }

// OwnChoices returns the choices of a plan that its writer listed, without those
// that hold its extras.
func OwnChoices(plan *event.Plan) (choices []event.Choice) {
	for _, c := range plan.Choices {
		if !convention.IsExtra(c) {
			choices = append(choices, c)
		}
	}
	return choices
}

// A Departure is a deviation from a plan that concerns no run.
type Departure = convention.Departure

// DepartureIn returns the departure that e records, if it records one.
func DepartureIn(e *event.Event) (Departure, bool) { return convention.DepartureIn(e) }

// Departures returns the decisions that record a Departure from the test's plan.
func (t *Test) Departures() (decisions []*event.Event) {
	for _, e := range t.record.Current(event.TypeDecision) {
		if d, ok := DepartureIn(e); ok && t.record.Same(d.Plan, t.ID()) {
			decisions = append(decisions, e)
		}
	}
	return decisions
}
