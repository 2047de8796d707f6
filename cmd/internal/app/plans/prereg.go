package plans

import (
	"cmp"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/runs"
	"claimset/cmd/internal/prereg"
	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
)

// Preregistration returns a plan as a registry asks for it or, if deviations is
// set, the statement of how the study departed from it.
func Preregistration(s *app.Session, plan event.ID, deviations bool, parse runs.Parser) (*prereg.Document, error) {
	logs, r, err := s.LoadLogsHolding(plan)
	if err != nil {
		return nil, err
	}
	test, err := report.FindTest(r, plan)
	if err != nil {
		return nil, err
	}
	if deviations {
		return prereg.Deviations(test, logs.Receipts, s.Place().Code, s.Concerns(logs, r).OfPlan(test.ID())), nil
	}
	planned, err := runs.Planned(test.Plan, parse)
	if err != nil {
		return nil, err
	}
	return prereg.Of(test, logs.Receipts, cmp.Or(planned, new(runs.Invocation)).Options), nil
}
