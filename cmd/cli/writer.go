package cli

import (
	"cmp"
	"os"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/hooks/harness"
)

// writersFile, in a lab's State, holds its defaultWriters.
const writersFile = "writers.json"

// defaultWriters are those who last registered themselves in this clone.
type defaultWriters struct {
	Agent     registration `json:"agent"`
	Person    registration `json:"person"`
	FreeAgent registration `json:"agent_outside_harness"`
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

func currentHarness() string { return cmp.Or(harness.Detect(os.Getenv), mcpClient()) }

// namedActor returns the actor that the flag or the environment names.
func (c *Call) namedActor(r *record.Record) event.ID {
	usual := event.ID(os.Getenv("CLAIMSET_ACTOR"))
	if refusePersonOverMCP(r, usual) != nil { // the server has inherited a person's setting
		return c.By
	}
	return cmp.Or(c.By, usual)
}

// Actor returns who the call acts as in r, the record of the lab it has opened:
// the actor named, or else the one remembered, or else "". Inside a harness a
// person is never assumed, nor outside one the agent that works in it.
func (c *Call) Actor(r *record.Record) event.ID {
	if named := c.namedActor(r); named != "" {
		return named
	}
	known := c.defaultWriters()
	if currentHarness() != "" {
		return known.Agent.in(r)
	}
	return cmp.Or(known.Person.in(r), known.FreeAgent.in(r))
}

// Writer is Actor for a call that is about to write.
func (c *Call) Writer(r *record.Record) (event.ID, error) {
	by := c.Actor(r)
	if err := refusePersonOverMCP(r, by); err != nil {
		return "", err
	}
	if r.ActorKind(by) == event.Human {
		c.warnOfHarness(string(by))
	}
	return by, nil
}

// refusePersonOverMCP refuses a writer who is, was or may be a person. Every version
// counts, or an agent could correct a person's kind and then write as them.
func refusePersonOverMCP(r *record.Record, by event.ID) error {
	person := func(e *event.Event) bool {
		actor := event.As[event.Actor](e)
		return e.Type == event.TypeActor && (actor == nil || actor.Kind == event.Human)
	}
	if mcpClient() == "" || !slices.ContainsFunc(r.Chain(by), person) {
		return nil
	}
	return rules.Refuse("harness", "a call over MCP cannot write as a person").
		Try("register yourself with actor, kind agent, and give that ID as by; quote a person with words")
}

func (c *Call) warnOfHarness(person string) {
	if name := currentHarness(); name != "" && !c.warned {
		c.warned = true
		c.Say(lab.Warning, "writing as %s, a person, from inside %s; an agent writes as itself, and quotes people with --words", person, name)
	}
}

func (c *Call) defaultWriters() defaultWriters {
	known, err := lab.ReadState[defaultWriters](c.place.Lab, writersFile)
	if err != nil {
		c.Say(lab.Warning, "cannot tell who writes by default: %v", err)
	}
	return known
}

// remember makes an actor who has just registered themselves a default writer.
func (c *Call) remember(e *event.Event, kind event.ActorKind) {
	known, reg := c.defaultWriters(), registration{e.ID, e.At, e.ContentHash}
	switch {
	case kind != event.Agent:
		known.Person = reg
	case currentHarness() == "":
		known.Agent, known.FreeAgent = reg, reg
	default:
		known.Agent = reg
	}
	if err := c.place.WriteState(writersFile, known); err != nil {
		c.Say(lab.Warning, "%s is registered, but will need --by: %v", e.ID, err)
	}
}
