package recordcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/event"
)

// Decide is git claimset decide.
var Decide = &command.Verb{
	Name: "decide", Access: command.Writes,
	Summary: "record a choice that changes the direction of the work",
	Help: `Record a change of metric, data or method when it is made, so that a reader sees
the paths that were not taken.`,
	Example: `git claimset decide "Report the median, since the mean follows one outlier" --prompted-by RN2 --affects H1`,
	Args:    []command.Arg{{Name: "TEXT", Help: "what was chosen, and why"}},
	Declare: func(f *command.Flags) command.Action {
		var b event.Decision
		f.IDs(&b.PromptedBy, "prompted-by", "the events that led to the choice")
		f.IDs(&b.Affects, "affects", "the events that it bears on")
		return func(c *command.Call) error {
			b.Text = c.Arg(0)
			return c.Append(&b)
		}
	},
}
