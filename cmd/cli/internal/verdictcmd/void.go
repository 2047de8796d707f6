package verdictcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/verdicts"
	"claimset/git-claimset/event"
)

// Void is git claimset void.
var Void = &command.Verb{
	Name: "void", Access: command.Writes,
	Summary: "set aside a plan whose runs were defective",
	Help: `A test gets one attempt, but a bug can spoil it. In that case, in this order:
record the defect with git claimset deviate, fix it, write the same plan again as
a new one, run that, and then void the first. After the fix, git claimset retry
takes all these steps for you.

The repeat may change only the design, the setup, the choices and the code. The
void plan stays in the record, still needs its verdicts, and is still counted.

Only a person voids a plan. An agent asks, waits for the answer, and records it
with --on-behalf-of and the person's own --words.`,
	Example: `git claimset void PL1 --repeated-by PL2 --defect DV1 --why "The script read the wrong column"`,
	Args:    []command.Arg{{Name: "PLAN", Help: "the decided plan whose runs were defective"}},
	Declare: func(f *command.Flags) command.Action {
		b := event.Decision{Void: new(event.Void)}
		f.ID(&b.Void.RepeatedBy, "repeated-by", "the decided `PLAN` that repeats it")
		f.IDs(&b.Void.Defects, "defect", "the deviations that record the defect")
		f.Text(&b.Text, "why", "`TEXT` that explains the defect")
		f.ID(&b.OnBehalfOf, "on-behalf-of", "the `ACTOR` whose decision an agent is recording")
		command.QuotedFlags(f, &b.Quoted)
		f.Require("repeated-by", "defect", "why")
		return func(c *command.Call) error {
			b.Void.Plan = event.ID(c.Arg(0))
			return c.Wrote(verdicts.Void(c.Session(), &b))
		}
	},
}
