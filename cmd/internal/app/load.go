package app

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Load returns the lab's logs, and the record as the session's actor sees it.
func (s *Session) Load() (*record.Logs, *record.Record, error) {
	place, err := s.Open()
	if err != nil {
		return nil, nil, err
	}
	logs, err := place.Load()
	if err != nil {
		return nil, nil, err
	}
	view := logs.View("")
	if log := logs.OpenLog(view, s.Actor(view)); log != "" {
		view = logs.View(log)
	}
	return logs, view, nil
}

// LoadHolding returns the record as the session's actor sees it or, if id is in
// another agent's open log, as that agent sees it.
func (s *Session) LoadHolding(id event.ID) (*record.Record, error) {
	_, r, err := s.LoadLogsHolding(id)
	return r, err
}

// LoadLogsHolding is like LoadHolding, and also returns the logs.
func (s *Session) LoadLogsHolding(id event.ID) (*record.Logs, *record.Record, error) {
	logs, r, err := s.Load()
	if err == nil && r.Get(id) == nil {
		r = logs.View(logs.Holding(id))
	}
	return logs, r, err
}

// LoadEvent is like LoadHolding, but refuses an ID that names no event.
func (s *Session) LoadEvent(id event.ID) (*record.Record, error) {
	r, err := s.LoadHolding(id)
	if err == nil && r.Get(id) == nil {
		err = rules.Refuse(rules.L12, "there is no event %s", id).Try("git claimset list")
	}
	return r, err
}

// FindRun returns the run that the user named.
func FindRun(r *record.Record, id event.ID) (*event.Run, error) {
	if run := record.Body[event.Run](r, id); run != nil {
		return run, nil
	}
	return nil, rules.Refuse(rules.L12, "%s is not a run that can be read in this record", id).Try("git claimset list --type run")
}
