package verdictcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/verdicts"
	"claimset/git-claimset/event"
)

// Retract is git claimset retract.
var Retract = &command.Verb{
	Name: "retract", Access: command.Writes, Without: []string{"supersedes"},
	Summary: "withdraw a faulty run",
	Help: `Records that a run must not be relied on. Whatever rests on it is then shown as at
risk, and a verdict that it decided gets a serious concern.

It hides nothing and wins no further attempt: the run and its results stay in the
record, and it still counts as its plan's test. An agent retracts only its own runs.`,
	Example: `git claimset retract RN3 --why "The labels were shuffled by a bug in the loader"`,
	Args:    []command.Arg{{Name: "RUN", Help: "the ID of the faulty run"}},
	Declare: func(f *command.Flags) command.Action {
		var why string
		f.Text(&why, "why", "`TEXT` that says what is wrong with the run")
		f.Require("why")
		return func(c *command.Call) error {
			return c.Wrote(verdicts.Retract(c.Session(), event.ID(c.Arg(0)), why))
		}
	},
}
