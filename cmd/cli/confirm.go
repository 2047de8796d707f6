package cli

import (
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
)

func init() {
	register(&Verb{
		Name: "confirm", Group: Recording, Order: 55, Access: Writes, Without: []string{"supersedes", "allow-secrets"},
		Summary: "list the approvals relayed for you, and give them in your own name",
		Help: `An agent can only quote your approval, and nothing shows that the words are yours.
Alone, confirm lists such approvals and writes nothing. Given their IDs or --all,
it records each as your own. The relayed one stays, and is shown as confirmed.

It writes only for a person, and not inside a coding agent's harness.`,
		Example: `git claimset confirm
git claimset confirm AP1 --by AC1`,
		Args: []Arg{{Name: "APPROVAL", Help: "the relayed approvals to confirm", Optional: true, Many: true}},
		Declare: func(f *Flags) Action {
			var all bool
			f.Switch(&all, "all", "confirm every approval that is listed")
			return func(c *Call) error {
				switch named := splitIDs(strings.Join(c.Args, " ")); {
				case all && len(named) > 0:
					return usagef("give the approvals or --all, not both")
				case all || len(named) > 0:
					return c.confirm(named)
				}
				return c.listUnconfirmed()
			}
		},
	})
}

func (c *Call) listUnconfirmed() error {
	_, r, err := c.Load()
	if err != nil {
		return err
	}
	person := c.Actor(r)
	if r.ActorKind(person) != event.Human {
		person = ""
	}
	waiting := report.Unconfirmed(r, person)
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
		c.Say(lab.Info, "if these are your words, name each or add --all: git claimset confirm %s --by %s", waiting[0].ID, waiting[0].OnBehalfOf)
	}
	return nil
}

// confirm gives the named approvals, or else all that wait, in the writer's own name.
func (c *Call) confirm(named []event.ID) error {
	if name := currentHarness(); name != "" {
		return rules.Refuse("L22", "only the person confirms an approval, and this command comes from inside %s", name).
			Try("ask them to run git claimset confirm in a terminal of their own")
	}
	change, err := c.writeOnLatest(func(tx *lab.Tx, d lab.Draft) error {
		approvals, err := report.Confirmations(tx.ViewOf(d.By), d.By, named)
		for i := 0; i < len(approvals) && err == nil; i++ {
			d.Body = approvals[i]
			_, err = tx.Append(d)
		}
		return err
	})
	if err != nil {
		return err
	}
	if len(change.Events) == 0 {
		c.Say(lab.Info, "there was nothing left to confirm; nothing was written")
	}
	c.Print(change.Events, func() { c.PrintChange(change) })
	return nil
}
