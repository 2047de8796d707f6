package plans

import (
	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Depart records a departure from a plan that concerns no run.
func Depart(s *app.Session, departure record.Departure) (*lab.Change, error) {
	switch {
	case departure.Plan.Type() != event.TypePlan:
		return nil, rules.Refuse(rules.L12, "%s is not a plan", departure.Plan).Try("git claimset list --type plan")
	case event.Blank(departure.Text) || event.Blank(departure.Reason):
		return nil, rules.Refuse(rules.L7, "a deviation says what differed, and why").Try("give --text and --reason")
	}
	return s.Append(departure.Body())
}
