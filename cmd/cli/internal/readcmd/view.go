package readcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/reading"
	"claimset/git-claimset/event"
)

// View is git claimset view.
var View = &command.Verb{
	Name: "view", Access: command.Reads,
	Summary: "print the whole record as plain text",
	Help: `Prints the record's head, its actors, the trail of each hypothesis and planned
estimate, and a timeline. A run shows how many results it has, and never their values.`,
	Example: `git claimset view
git claimset view --hypothesis H1`,
	Declare: func(f *command.Flags) command.Action {
		var hypothesis, estimate event.ID
		f.ID(&hypothesis, "hypothesis", "show only the trail of the hypothesis `ID`")
		f.ID(&estimate, "estimate", "show only the trail of the estimation `PLAN`")
		return func(c *command.Call) error {
			if hypothesis != "" && estimate != "" {
				return app.Usagef("give --hypothesis or --estimate, not both")
			}
			return c.Show(reading.Trail(c.Session(), hypothesis, estimate))
		}
	},
}
