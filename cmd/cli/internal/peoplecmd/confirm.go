package peoplecmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/people"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/report"
)

// Confirm is git claimset confirm.
var Confirm = &command.Verb{
	Name: "confirm", Access: command.Writes, Without: []string{"supersedes", "allow-secrets"},
	Summary: "list the approvals relayed for you, and give them in your own name",
	Help: `An agent can only quote your approval, and nothing shows that the words are yours.
Alone, confirm lists such approvals and writes nothing. Given their IDs or --all,
it records each as your own. The relayed one stays, and is shown as confirmed.

It writes only for a person, and not inside a coding agent's harness.`,
	Example: `git claimset confirm
git claimset confirm AP1 --by AC1`,
	Args: []command.Arg{{Name: "APPROVAL", Help: "the relayed approvals to confirm", Optional: true, Many: true}},
	Declare: func(f *command.Flags) command.Action {
		var all bool
		f.Switch(&all, "all", "confirm every approval that is listed")
		return func(c *command.Call) error {
			switch named := c.IDs(); {
			case all && len(named) > 0:
				return app.Usagef("give the approvals or --all, not both")
			case all || len(named) > 0:
				return confirm(c, named)
			}
			return listUnconfirmed(c)
		}
	},
}

func listUnconfirmed(c *command.Call) error {
	_, r, err := c.Session().Load()
	if err != nil {
		return err
	}
	waiting := people.Unconfirmed(c.Session(), r)
	c.Print(waiting, func() {
		for _, a := range waiting {
			c.Linef("%s", a)
			if target := r.Latest(a.Target); target != nil {
				c.Linef("  %s %s", target.ID, report.Gist(target))
			}
		}
	})
	if len(waiting) == 0 {
		c.Say(lab.Info, "no relayed approval waits to be confirmed")
	} else {
		c.Say(lab.Info, "if these are your words, name each or add --all: git claimset confirm %s", waiting[0].ID)
	}
	return nil
}

func confirm(c *command.Call, named []event.ID) error {
	change, err := people.Confirm(c.Session(), named)
	if err == nil {
		c.Print(change.Events, func() { c.PrintChange(change) })
	}
	return err
}
