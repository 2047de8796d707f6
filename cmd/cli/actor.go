package cli

import (
	"cmp"
	"os"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/hooks/harness"
)

func init() {
	register(&Verb{
		Name: "actor", Group: Starting, Order: 30, Access: Writes,
		Summary: "register a person, an agent or an organisation",
		Help: `Every event names the actor who wrote it. Without --by or $CLAIMSET_ACTOR, the
new actor registers themselves, and writes by default in this clone from then on.

An agent registers itself first. It registers a person only with --by and that
person's own --words.`,
		Example: `git claimset actor --kind human --name Researcher
git claimset actor --kind agent --name Assistant --model "provider|name|version"`,
		Declare: func(f *Flags) Action {
			var a actorFlags
			Choice(f, &a.Kind, "kind", event.ActorKinds, "what the actor is")
			f.Text(&a.Name, "name", "the actor's name")
			f.Text(&a.ORCID, "orcid", "a person's ORCID iD")
			f.Each(&a.models, "model", "a model that the agent runs on, as provider|name|version[|identifier]; else $CLAIMSET_MODEL")
			f.Text(&a.system, "system", "the agent's harness, as name[|version[|uri]]; else the one detected")
			f.Text(&a.Label, "label", "what the agent does in this study, in a few words")
			Choice(f, &a.RecordSource, "record-source", event.RecordSources, "the `SOURCE` of the model's details")
			quotedFlags(f, &a.Quoted)
			f.Require("kind", "name")
			return a.register
		},
	})
}

// quotedFlags declares the flags with which an agent quotes a person.
func quotedFlags(f *Flags, q *event.Quoted) {
	f.Text(&q.Words, "words", "the person's reply, word for word, as `TEXT`")
	f.Text((*string)(&q.GivenAt), "given-at", "the `TIME` of the reply, such as 2026-10-15T10:00:00Z")
	f.Text(&q.Channel, "channel", "how the reply came: chat, email, in person")
}

type actorFlags struct {
	event.Actor
	models []string
	system string
}

func (a *actorFlags) register(c *Call) error {
	if err := a.complete(); err != nil {
		return err
	}
	change, err := c.Write(func(tx *lab.Tx, d lab.Draft) error {
		// A correction comes from the usual writer; a new actor speaks for themselves.
		if d.By == "" || c.namedActor(tx.Main()) == "" && d.Supersedes == "" {
			d.By = lab.Self
		}
		d.Body = &a.Actor
		e, err := tx.Append(d)
		if err != nil {
			return err
		}
		return refusePersonOverMCP(tx.Main(), e.By) // the event may have made its writer one
	})
	if err != nil {
		return err
	}
	if e := change.Events[len(change.Events)-1]; e.By == e.ID && !c.DryRun {
		if a.Kind == event.Human {
			c.warnOfHarness(string(e.ID))
		}
		c.remember(e, a.Kind)
	}
	c.PrintChange(change)
	return nil
}

// complete fills in the models and the system, from flags or the environment.
func (a *actorFlags) complete() error {
	if a.Kind == event.Agent {
		if model := os.Getenv("CLAIMSET_MODEL"); len(a.models) == 0 && model != "" {
			a.models, a.RecordSource = []string{model}, cmp.Or(a.RecordSource, "user_reported")
		}
		if name := currentHarness(); name != "" && a.system == "" {
			a.system = name + "|" + harness.Version(os.Getenv)
		}
	}
	for _, model := range a.models {
		p := barParts(model, 4)
		if p[2] == "" {
			return rules.Refuse(rules.Schema, "the model %q lacks its provider, name or version", model).
				Try(`write it in quotes as "provider|name|version"`)
		}
		a.Models = append(a.Models, event.Model{Provider: p[0], Name: p[1], Version: p[2], Identifier: p[3]})
	}
	if a.system != "" {
		p := barParts(a.system, 3)
		a.System = &event.System{Name: p[0], Version: p[1], URI: p[2]}
	}
	return nil
}
