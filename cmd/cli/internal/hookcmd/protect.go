package hookcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
)

// Protect is git claimset protect.
var Protect = &command.Verb{
	Name: "protect", Access: command.Keeps,
	Summary: "have the operating system keep the logs append-only",
	Help: `Sets the append-only attribute on the main log and on the agent logs that exist:
chattr +a on Linux, chflags sappend on macOS. That takes an administrator; anyone
else is given the command to ask for. Every command works as before, but fetches
before it writes. Only a sync that has to reorder events needs --undo first.`,
	Example: `git claimset protect
git claimset protect --undo`,
	Declare: func(f *command.Flags) command.Action {
		var undo bool
		f.Switch(&undo, "undo", "lift the attribute")
		return func(c *command.Call) error {
			place, err := c.Session().Open()
			if err != nil {
				return err
			}
			switch {
			case c.DryRun && undo:
				return c.Would("lift the append-only attribute of the logs in %s", app.ShortPath(place.Dir))
			case c.DryRun:
				return c.Would("make the logs in %s append-only", app.ShortPath(place.Dir))
			}
			files, err := place.Protect(!undo)
			if err != nil {
				return err
			}
			state := "append-only"
			if undo {
				state = "no longer append-only"
			}
			c.Print(struct {
				Protected bool     `json:"protected"`
				Files     []string `json:"files"`
			}{!undo, files}, func() {
				for _, file := range files {
					c.Linef("%s: %s", app.ShortPath(file), state)
				}
			})
			return nil
		}
	},
}
