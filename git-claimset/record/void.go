package record

import (
	"fmt"
	"slices"

	"claimset/git-claimset/event"
)

// A Voiding is a decision that sets a defective plan aside (L37).
type Voiding struct {
	Decision event.ID `json:"decision"`
	event.Void
	Why string `json:"why"`
	// By is the person who took the decision, and RelayedBy the agent
	// that recorded it for them, if one did.
	By        event.ID `json:"by"`
	RelayedBy event.ID `json:"relayed_by,omitempty"`
}

func (v *Voiding) String() string {
	text := fmt.Sprintf("%s is void by %s, for the defect in %s, and %s repeats it", v.Plan, v.Decision, event.Join(v.Defects, ", "), v.RepeatedBy)
	if v.RelayedBy != "" {
		text += fmt.Sprintf(" (relayed by %s for %s)", v.RelayedBy, v.By)
	}
	return text
}

// Voidings returns the latest version of each decision that voids a plan.
func (r *Record) Voidings() []*Voiding {
	var all []*Voiding
	for _, e := range r.All(event.TypeDecision) {
		if b := event.As[event.Decision](e); b != nil && b.Void != nil && r.Latest(e.ID) == e {
			v := &Voiding{Decision: e.ID, Void: *b.Void, Why: b.Text, By: e.By}
			if b.OnBehalfOf != "" {
				v.By, v.RelayedBy = b.OnBehalfOf, e.By
			}
			all = append(all, v)
		}
	}
	return all
}

// Void returns the decision that made the plan void, or nil.
func (t *Test) Void() *Voiding {
	for _, v := range t.record.Voidings() {
		if t.record.Same(v.Plan, t.ID()) {
			return v
		}
	}
	return nil
}

// Repeats returns the decisions that voided other plans in favour of this one.
func (t *Test) Repeats() []*Voiding {
	return slices.DeleteFunc(t.record.Voidings(), func(v *Voiding) bool { return !t.record.Same(v.RepeatedBy, t.ID()) })
}

// VoidWarnings warns of a hypothesis whose current status is the void plan's
// verdict, which happens if that was recorded after the repeat's.
func (t *Test) VoidWarnings() []string {
	void := t.Void()
	if void == nil || t.record.Test(void.RepeatedBy) == nil {
		return nil
	}
	var warnings []string
	for _, v := range t.record.Test(void.RepeatedBy).Verdicts() {
		standing, status := t.record.Standing(v.Hypothesis)
		if status != nil && v.Recorded != nil && standing != v.Result() && t.record.Same(event.As[event.Status](status).Plan, t.ID()) {
			warnings = append(warnings, fmt.Sprintf("%s stands as %s by this void plan, whose verdict was recorded last; restate the repeat's with: git claimset status %s %s --plan %s --evidence %s --why …",
				v.Hypothesis, standing, v.Hypothesis, v.Result(), void.RepeatedBy, event.Join(event.As[event.Status](v.Recorded).Evidence, " ")))
		}
	}
	return warnings
}
