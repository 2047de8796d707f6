package recordcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/plans"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// Deviate is git claimset deviate.
var Deviate = &command.Verb{
	Name: "deviate", Access: command.Writes,
	Summary: "record how a run departed from its plan",
	Help: `The run still counts. The deviation is shown beside the plan's verdict.

Without --run it records a departure as it happens, such as one before any run.
That changes neither the rule nor the command: for those, correct the plan.`,
	Example: `git claimset deviate --plan PL1 --run RN1 --text "Used 8 of the 10 files" --reason "Two were corrupt"`,
	Declare: func(f *command.Flags) command.Action {
		var b event.Deviation
		f.ID(&b.Plan, "plan", "the `ID` of the plan")
		f.ID(&b.Run, "run", "the `ID` of the run, if the departure concerns one")
		f.Text(&b.Text, "text", "what differed")
		f.Text(&b.Reason, "reason", "why it differed, as `TEXT`")
		f.Require("plan", "text", "reason")
		return func(c *command.Call) error {
			if b.Run == "" {
				return c.Wrote(plans.Depart(c.Session(), record.Departure{Plan: b.Plan, Text: b.Text, Reason: b.Reason}))
			}
			return c.Append(&b)
		}
	},
}
