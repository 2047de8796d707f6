// Package peoplecmd declares the verbs that register people, and record their approvals and checks.
package peoplecmd

import (
	"cmp"
	"os"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/people"
	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
	"claimset/hooks/harness"
)

// Actor is git claimset actor.
var Actor = &command.Verb{
	Name: "actor", Access: command.Writes,
	Summary: "register a person, an agent or an organisation",
	Help: `Every event names the actor who wrote it. Without --by or $CLAIMSET_ACTOR, the
new actor registers themselves, and writes by default in this clone from then on.

An agent registers itself first. It registers a person only with --by and that
person's own --words.`,
	Example: `git claimset actor --kind human --name Researcher
git claimset actor --kind agent --name Assistant --model "provider|name|version"`,
	Declare: func(f *command.Flags) command.Action {
		var a actorFlags
		command.Choice(f, &a.Kind, "kind", event.ActorKinds, "what the actor is")
		f.Text(&a.Name, "name", "the actor's name")
		f.Text(&a.ORCID, "orcid", "a person's ORCID iD")
		f.Each(&a.models, "model", "a model that the agent runs on, as provider|name|version[|identifier]; else $CLAIMSET_MODEL")
		f.Text(&a.system, "system", "the agent's harness, as name[|version[|uri]]; else the one detected")
		f.Text(&a.Label, "label", "what the agent does in this study, in a few words")
		command.Choice(f, &a.RecordSource, "record-source", event.RecordSources, "the `SOURCE` of the model's details")
		command.QuotedFlags(f, &a.Quoted)
		f.Require("kind", "name")
		return a.register
	},
}

type actorFlags struct {
	event.Actor
	models []string
	system string
}

func (a *actorFlags) register(c *command.Call) error {
	if err := a.complete(); err != nil {
		return err
	}
	return c.Wrote(people.Register(c.Session(), &a.Actor))
}

// complete fills in the models and the system, from flags or the environment.
func (a *actorFlags) complete() error {
	if a.Kind == event.Agent {
		if model := os.Getenv("CLAIMSET_MODEL"); len(a.models) == 0 && model != "" {
			a.models, a.RecordSource = []string{model}, cmp.Or(a.RecordSource, "user_reported")
		}
		if name := app.Harness(); name != "" && a.system == "" {
			a.system = name + "|" + harness.Version(os.Getenv)
		}
	}
	for _, model := range a.models {
		p := command.BarParts(model, 4)
		if p[2] == "" {
			return rules.Refuse(rules.Schema, "the model %q lacks its provider, name or version", model).
				Try(`write it in quotes as "provider|name|version"`)
		}
		a.Models = append(a.Models, event.Model{Provider: p[0], Name: p[1], Version: p[2], Identifier: p[3]})
	}
	if a.system != "" {
		p := command.BarParts(a.system, 3)
		a.System = &event.System{Name: p[0], Version: p[1], URI: p[2]}
	}
	return nil
}
