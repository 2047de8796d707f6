package studycmd

import (
	"cmp"
	"io"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/demo"
	"claimset/git-claimset/event"
)

// Demo is git claimset demo.
var Demo = &command.Verb{
	Name:    "demo",
	Summary: "watch a small study go from question to verdict",
	Help: `Measures how much space git's deltas save, and shows each command with its output:
the plan, the run, the verdict, a second attempt that is refused, and a
colleague's verification from a fresh clone.

It needs only git and a POSIX shell. It works in a new temporary folder, with its
own remote, home folder and git identity, and leaves that folder for you to explore.`,
	Example: `git claimset demo`,
	Declare: func(f *command.Flags) command.Action {
		var asked string
		declareVersion(f, &asked)
		return func(c *command.Call) error {
			version, err := event.ParseVersion(cmp.Or(asked, event.DefaultVersion.String()))
			if err != nil {
				return err
			}
			show := c.Stdout
			if c.JSON {
				show = io.Discard
			}
			transcript, err := demo.Run(show, version)
			if err == nil && c.JSON {
				c.PrintJSON(transcript)
			}
			return err
		}
	},
}
