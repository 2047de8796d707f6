package recordcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/event"
)

// Deviate is git claimset deviate.
var Deviate = &command.Verb{
	Name: "deviate", Access: command.Writes,
	Summary: "record how a run departed from its plan",
	Help:    `The run still counts. The deviation is shown beside the plan's verdict.`,
	Example: `git claimset deviate --plan PL1 --run RN1 --text "Used 8 of the 10 files" --reason "Two were corrupt"`,
	Declare: func(f *command.Flags) command.Action {
		var b event.Deviation
		f.ID(&b.Plan, "plan", "the `ID` of the plan")
		f.ID(&b.Run, "run", "the `ID` of the run")
		f.Text(&b.Text, "text", "what differed")
		f.Text(&b.Reason, "reason", "why it differed, as `TEXT`")
		f.Require("plan", "run", "text", "reason")
		return func(c *command.Call) error { return c.Append(&b) }
	},
}
