package agentcmd

import (
	"cmp"
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/hooks/harness"
)

// Briefing is git claimset briefing.
var Briefing = &command.Verb{
	Name: "briefing", Hidden: true,
	Summary: "print context as a harness wants it at the start of a session",
	Declare: func(f *command.Flags) command.Action {
		var agent string
		command.Choice(f, &agent, "agent", harness.Names(), "the `NAME` of the harness")
		f.Require("agent")
		return func(c *command.Call) error {
			// A session must start in any case: with no study to brief on, it is told why.
			var text, remarks strings.Builder
			c.Program().Main([]string{"context"}, strings.NewReader(""), &text, &remarks)
			h, _ := harness.Find(agent)
			c.PrintText(h.Briefing(cmp.Or(text.String(), remarks.String())))
			return nil
		}
	},
}
