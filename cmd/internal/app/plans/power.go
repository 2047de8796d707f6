package plans

import (
	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/rules"
)

// SizeFromPilot says how many units a test of a variable needs, by its spread in a recorded run.
func SizeFromPilot(s *app.Session, pilot event.ID, of event.Quantity, arms experiment.Options, q experiment.SizeQuestion) (experiment.Size, error) {
	r, err := s.LoadHolding(pilot)
	if err != nil {
		return experiment.Size{}, err
	}
	if _, err := app.FindRun(r, pilot); err != nil {
		return experiment.Size{}, err
	}
	size, err := experiment.SizeFromPilot(r, pilot, of, arms, q)
	if err != nil {
		return size, rules.Refuse(rules.Record, "%v", err)
	}
	return size, nil
}
