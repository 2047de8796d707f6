package readcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/reading"
)

// Next is git claimset next.
var Next = &command.Verb{
	Name: "next", Access: command.Reads,
	Summary: "list the open steps, each with its command",
	Help: `The steps come in the order in which to take them. In a command, … and words in
capitals are for you to fill in. Every command that writes ends by printing the
first step on standard error.`,
	Example: `git claimset next`,
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			steps, err := reading.Next(c.Session())
			if err != nil {
				return err
			}
			c.Print(steps, func() {
				for i, step := range steps {
					c.Linef("%d. %s", i+1, step.Step)
					c.Linef("   %s", step.Command)
				}
			})
			return nil
		}
	},
}
