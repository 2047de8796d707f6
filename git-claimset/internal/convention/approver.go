package convention

import "claimset/git-claimset/event"

const approverText = "Only this person's approval counts for this plan."

// An Approver names the one person whose approval a plan needs. It is stored as a
// note with a fixed text, which refers to the plan and then to the person.
type Approver struct{ Plan, Person event.ID }

// Body returns the note that names the approver.
func (a Approver) Body() *event.Note {
	return &event.Note{Text: approverText, RefersTo: []event.ID{a.Plan, a.Person}}
}

// ApproverIn returns the approver that e names, if it names one.
func ApproverIn(e *event.Event) (a Approver, ok bool) {
	n := event.As[event.Note](e)
	if n == nil || n.Text != approverText || len(n.RefersTo) != 2 {
		return a, false
	}
	return Approver{n.RefersTo[0], n.RefersTo[1]}, true
}
