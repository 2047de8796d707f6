package recordcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/event"
)

// Note is git claimset note.
var Note = &command.Verb{
	Name: "note", Access: command.Writes,
	Summary: "record an observation",
	Help:    `A note holds whatever is worth keeping and is not yet a hypothesis or a decision.`,
	Example: `git claimset note "The second run was slower on a cold cache" --refers-to RN2`,
	Args:    []command.Arg{{Name: "TEXT", Help: "what was observed"}},
	Declare: func(f *command.Flags) command.Action {
		var b event.Note
		f.IDs(&b.RefersTo, "refers-to", "the events that the note is about")
		return func(c *command.Call) error {
			b.Text = c.Arg(0)
			return c.Append(&b)
		}
	},
}
