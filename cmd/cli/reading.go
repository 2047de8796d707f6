package cli

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// A view is a result that can also be read as text.
type view interface{ Lines() []string }

func (c *Call) printView(v view) { c.Print(v, func() { c.printLines(v.Lines()) }) }

func (c *Call) printLines(lines []string) {
	for _, line := range lines {
		c.Linef("%s", line)
	}
}

func (c *Call) warn(warnings []string) {
	for _, warning := range warnings {
		c.Say(lab.Warning, "%s", warning)
	}
}

// loadHolding returns the record as the call's actor sees it or, if id is in
// another's open log, as that agent does.
func (c *Call) loadHolding(id event.ID) (*record.Record, error) {
	logs, r, err := c.Load()
	if err == nil && r.Get(id) == nil {
		r = logs.View(logs.Holding(id))
	}
	return r, err
}

// surroundings returns what a verdict depends on beyond the logs: the project's
// commits, and the attempts that are open.
func (c *Call) surroundings() (record.Code, []record.Attempt, error) {
	place, err := c.Open()
	if err != nil {
		return nil, nil, err
	}
	open, err := place.Keeper.Attempts()
	return place.Code, open, err
}

// loadEvent is loadHolding for an event that must exist.
func (c *Call) loadEvent(id event.ID) (*record.Record, error) {
	r, err := c.loadHolding(id)
	if err == nil && r.Get(id) == nil {
		err = rules.Refuse("L12", "there is no event %s", id).Try("git claimset list")
	}
	return r, err
}

// findRun returns the run that the user named.
func findRun(r *record.Record, id event.ID) (*event.Run, error) {
	if run := record.Body[event.Run](r, id); run != nil {
		return run, nil
	}
	return nil, rules.Refuse("L12", "%s is not a run that can be read in this record", id).Try("git claimset list --type run")
}
