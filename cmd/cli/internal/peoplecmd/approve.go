package peoplecmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/people"
	"claimset/git-claimset/event"
)

// Approve is git claimset approve.
var Approve = &command.Verb{
	Name: "approve", Access: command.Writes,
	Summary: "record a person's approval of a plan",
	Help: `A plan written with --requires-approval runs only once it is approved, and needs
a new approval after each correction. Any other event can be approved too.

Only a person approves. An agent asks, waits for the answer, and records it with
--on-behalf-of and the person's own --words.`,
	Example: `git claimset approve PL1 --comment "The threshold is sensible"
git claimset approve PL1 --by AC2 --on-behalf-of AC1 --words "Yes, run PL1."`,
	Args: []command.Arg{{Name: "TARGET", Help: "the ID of the plan or other event"}},
	Declare: func(f *command.Flags) command.Action {
		var b event.Approval
		f.Text(&b.Comment, "comment", "`TEXT` that goes with the approval")
		f.ID(&b.OnBehalfOf, "on-behalf-of", "the `ACTOR` whose approval an agent is recording")
		command.QuotedFlags(f, &b.Quoted)
		return func(c *command.Call) error {
			b.Target = event.ID(c.Arg(0))
			return c.Wrote(people.Approve(c.Session(), &b))
		}
	},
}
