package readcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/reading"
)

// Summary is git claimset summary.
var Summary = &command.Verb{
	Name: "summary", Access: command.Reads,
	Summary: "show where the study stands",
	Help: `Lists the questions with their hypotheses, the plans that are pending or decided,
the strength of each finding, what needs a second look, approvals, open disputes
and the latest decisions. Read it when you pick up the work. It also names the
result files in out/, outputs/ and results/ that no run holds.`,
	Example: `git claimset summary`,
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			return c.Show(reading.Summary(c.Session()))
		}
	},
}
