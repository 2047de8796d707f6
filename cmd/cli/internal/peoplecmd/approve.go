package peoplecmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/people"
	"claimset/git-claimset/event"
)

// Approve is git claimset approve.
var Approve = &command.Verb{
	Name: "approve", Access: command.Writes,
	Summary: "record a person's approval of a plan, or their refusal",
	Help: `A plan written with --requires-approval runs only once it is approved, and needs
a new approval after each correction. Any other event can be approved too.

Only a person approves. An agent asks, waits for the answer, and records it with
--on-behalf-of and the person's own --words. For a person who has a key, nothing is
relayed: they approve it themselves, and the approval is signed.

With --reject the answer is no, or an earlier yes is withdrawn. No test of the plan
starts until the same person approves it.`,
	Example: `git claimset approve PL1 --comment "The threshold is sensible"
git claimset approve PL1 --by AC2 --on-behalf-of AC1 --words "Yes, run PL1."
git claimset approve PL1 --reject --comment "Five seeds are too few"`,
	Args: []command.Arg{{Name: "TARGET", Help: "the ID of the plan or other event"}},
	Declare: func(f *command.Flags) command.Action {
		var b event.Approval
		f.Text(&b.Comment, "comment", "`TEXT` that goes with the approval")
		f.ID(&b.OnBehalfOf, "on-behalf-of", "the `ACTOR` whose approval an agent is recording")
		command.QuotedFlags(f, &b.Quoted)
		var reject bool
		f.Switch(&reject, "reject", "say no to the plan, or withdraw your approval")
		return func(c *command.Call) error {
			b.Target = event.ID(c.Arg(0))
			if reject {
				return c.Wrote(people.Reject(c.Session(), &b))
			}
			return c.Wrote(people.Approve(c.Session(), &b))
		}
	},
}
