package cli

import (
	"cmp"
	"io"

	"claimset/cmd/demo"
	"claimset/git-claimset/event"
)

func init() {
	register(&Verb{
		Name: "demo", Group: Starting, Order: 1,
		Summary: "watch a small study go from question to verdict",
		Help: `Measures how much space git's deltas save, and shows each command with its output:
the plan, the run, the verdict, a second attempt that is refused, and a
colleague's verification from a fresh clone.

It needs only git and a POSIX shell. It works in a new temporary folder, with its
own remote, home folder and git identity, and leaves that folder for you to explore.`,
		Example: `git claimset demo`,
		Declare: func(f *Flags) Action {
			var asked string
			declareVersion(f, &asked)
			return func(c *Call) error {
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
	})
}
