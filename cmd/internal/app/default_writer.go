package app

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
)

// writersFile holds a clone's defaultWriters, in the lab's state folder.
const writersFile = "writers.json"

// defaultWriters are the actors who last registered themselves in this clone.
type defaultWriters struct {
	Agent               registration `json:"agent"`
	Person              registration `json:"person"`
	AgentOutsideHarness registration `json:"agent_outside_harness"`
}

// A registration identifies an actor event by more than its ID, which changes
// if the event is replayed after another clone's.
type registration struct {
	ID      event.ID   `json:"id"`
	At      event.Time `json:"at"`
	Content canon.Hash `json:"content_hash"`
}

// in returns the actor's ID in r, or "" if r does not hold the registration.
func (reg registration) in(r *record.Record) event.ID {
	matches := func(e *event.Event) bool { return e != nil && e.At == reg.At && e.ContentHash == reg.Content }
	if matches(r.Get(reg.ID)) {
		return reg.ID
	}
	actors := r.All(event.TypeActor)
	if i := slices.IndexFunc(actors, matches); i >= 0 {
		return actors[i].ID
	}
	return ""
}

func (s *Session) defaultWriters() defaultWriters {
	known, err := lab.ReadState[defaultWriters](s.place.Lab, writersFile)
	if err != nil {
		s.Say(lab.Warning, "cannot tell who writes by default: %v", err)
	}
	return known
}

// SetDefaultWriter makes an actor the one who writes in this clone unless another is named.
func (s *Session) SetDefaultWriter(actor *event.Event) {
	kind := event.As[event.Actor](actor).Kind
	if kind == event.Human {
		s.warnIfInHarness(actor.ID)
	}
	known, reg := s.defaultWriters(), registration{actor.ID, actor.At, actor.ContentHash}
	switch {
	case kind != event.Agent:
		known.Person = reg
	case Harness() == "":
		known.Agent, known.AgentOutsideHarness = reg, reg
	default:
		known.Agent = reg
	}
	if err := s.place.WriteState(writersFile, known); err != nil {
		s.Say(lab.Warning, "%s is registered, but will need --by: %v", actor.ID, err)
	}
}
