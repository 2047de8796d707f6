package app

import (
	"cmp"
	"os"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/hooks/harness"
)

// MCPClientVariable names the client when a command runs for an MCP call.
const MCPClientVariable = "CLAIMSET_MCP_CLIENT"

// MCPClient names the MCP client that this process runs for, if any.
func MCPClient() string { return os.Getenv(MCPClientVariable) }

// Harness names the coding agent's harness that this process runs in, if any.
func Harness() string { return cmp.Or(harness.Running(), MCPClient()) }

// NamedActor returns the actor that the user or $CLAIMSET_ACTOR names, if any.
func (s *Session) NamedActor(r *record.Record) event.ID {
	fromEnv := event.ID(os.Getenv("CLAIMSET_ACTOR"))
	if RefusePersonOverMCP(r, fromEnv) != nil { // the server has inherited a person's setting
		return s.By
	}
	return cmp.Or(s.By, fromEnv)
}

// Actor returns who the session acts as in r, the record of its open lab: the
// actor named, or else the default writer, or else "". Inside a harness the default
// is never a person, and outside one it is never an agent that registered inside.
func (s *Session) Actor(r *record.Record) event.ID {
	if named := s.NamedActor(r); named != "" {
		return named
	}
	known := s.defaultWriters()
	if Harness() != "" {
		return known.Agent.in(r)
	}
	return cmp.Or(known.Person.in(r), known.AgentOutsideHarness.in(r))
}

// Writer is like Actor, but also checks that the actor may write from here.
func (s *Session) Writer(r *record.Record) (event.ID, error) {
	by := s.Actor(r)
	if err := RefusePersonOverMCP(r, by); err != nil {
		return "", err
	}
	if r.ActorKind(by) == event.Human {
		s.warnIfInHarness(by)
	}
	return by, nil
}

// RefusePersonOverMCP refuses an MCP call whose writer is, was or may be a person.
// Every version counts, or an agent could correct a person's kind and then write as them.
func RefusePersonOverMCP(r *record.Record, by event.ID) error {
	person := func(e *event.Event) bool {
		actor := event.As[event.Actor](e)
		return e.Type == event.TypeActor && (actor == nil || actor.Kind == event.Human)
	}
	if MCPClient() == "" || !slices.ContainsFunc(r.Chain(by), person) {
		return nil
	}
	return rules.Refuse("harness", "a call over MCP cannot write as a person").
		Try("register yourself with actor, kind agent, and give that ID as by; quote a person with words")
}

func (s *Session) warnIfInHarness(person event.ID) {
	if name := Harness(); name != "" && !s.warned {
		s.warned = true
		s.Say(lab.Warning, "writing as %s, a person, from inside %s; an agent writes as itself, and quotes people with --words", person, name)
	}
}
