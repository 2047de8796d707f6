package peoplecmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/event"
)

// Check is git claimset check.
var Check = &command.Verb{
	Name: "check", Access: command.Writes,
	Summary: "record an independent check of someone else's event",
	Help: `The actor who checks must not be the one who wrote the event. A disputed check
says what is wrong in --notes. An agent records a person's check, even of its own
work, with --on-behalf-of and the person's own --words.

To check the record itself, use git claimset verify.`,
	Example: `git claimset check RS1 --by AC2 --outcome confirmed --extent full --notes "Recomputed from the raw files"`,
	Args:    []command.Arg{{Name: "TARGET", Help: "the ID of the hypothesis, result or other event"}},
	Declare: func(f *command.Flags) command.Action {
		var b event.Check
		command.Choice(f, &b.Outcome, "outcome", event.CheckOutcomes, "what the check found")
		command.Choice(f, &b.Extent, "extent", event.CheckExtents, "how much was checked")
		f.Text(&b.Notes, "notes", "what was done and found, as `TEXT`")
		f.Text(&b.Resolution, "resolution", "how a dispute was settled, as `TEXT`")
		f.ID(&b.OnBehalfOf, "on-behalf-of", "the `ACTOR` whose check an agent is recording")
		command.QuotedFlags(f, &b.Quoted)
		f.Require("outcome", "extent")
		return func(c *command.Call) error {
			b.Target = event.ID(c.Arg(0))
			return c.Append(&b)
		}
	},
}
