package readcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/reading"
)

// Context is git claimset context.
var Context = &command.Verb{
	Name: "context", Access: command.Reads,
	Summary: "brief a fresh agent on where the work stands",
	Help: `Prints Markdown: the next steps, who is who, the hypotheses, plans and verdicts,
and the latest decisions, runs and notes. It stays under 8,000 characters, and says
what it left out and which command shows that.

It covers every study unless one is named, and then uses no network and attaches
none. Where there is no study it says so on standard error, and succeeds.`,
	Example: `git claimset context`,
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			briefing, err := reading.Briefing(c.Session())
			if err == nil {
				c.Print(briefing, func() { c.PrintText(briefing.Markdown) })
			}
			return err
		}
	},
}
