package plans

import (
	"strings"

	"claimset/cmd/internal/app/people"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// keepApproval makes a correction require approval as the corrected plan did, unless
// a person writes it. It returns a warning either way, since the flag may have been forgotten.
func keepApproval(tx *lab.Tx, d lab.Draft, plan *event.Plan) []string {
	view := tx.ViewOf(d.By)
	old := event.As[event.Plan](view.Get(d.Supersedes))
	switch {
	case old == nil || !old.RequiresApproval || plan.RequiresApproval:
		return nil
	case !tx.Env.MayDropApproval(view, d.By):
		plan.RequiresApproval = true
		return []string{string(d.Supersedes) + " requires approval, so this correction does too: only a person can drop that"}
	case view.Approver(d.Supersedes) != "":
		return nil
	}
	return []string{string(d.Supersedes) + " required approval, and this correction does not: readers will see that. To keep it, give --requires-approval"}
}

// findApprover returns the actor who has this ID, or else the one person of this name.
func findApprover(r *record.Record, given event.ID) (event.ID, error) {
	if given == "" || r.Get(given) != nil {
		return given, nil
	}
	named := people.Named(r, string(given))
	if len(named) == 1 {
		return named[0], nil
	}
	var registered []string
	for _, e := range r.Current(event.TypeActor) {
		if actor := event.As[event.Actor](e); actor != nil && actor.Kind == event.Human {
			registered = append(registered, string(r.Root(e.ID))+" ("+actor.Name+")")
		}
	}
	hint := "its people are " + strings.Join(registered, ", ")
	if len(named) == 0 {
		return "", rules.Refuse(rules.L12, "the approver %s is not registered in this study", given).
			Try("%s\nanother person joins with git claimset setup --me in their own clone; then git claimset sync here", hint)
	}
	return "", rules.Refuse(rules.L12, "several people are called %s, so give the approver's ID", given).Try("%s", hint)
}

// appendPlan appends a plan, and the note that names its approver if it has one.
func appendPlan(tx *lab.Tx, d lab.Draft, plan *event.Plan, approver event.ID) (*event.Event, error) {
	d.Body = plan
	e, err := tx.Append(d)
	if err == nil && approver != "" {
		_, err = tx.Append(lab.Draft{By: d.By, Body: record.NameApprover(e.ID, approver)})
	}
	return e, err
}
