package runcmd

import (
	"strconv"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/runs"
)

// SlurmCell is what each element of a job array runs.
var SlurmCell = &command.Verb{
	Name: runs.CellVerb, Hidden: true,
	Summary: "run one cell of a submitted run",
	Args:    []command.Arg{{Name: "DIR", Help: "the run's work folder"}, {Name: "CELL", Help: "the cell's number, from 0"}},
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			n, err := strconv.Atoi(c.Arg(1))
			if err != nil {
				return app.Usagef("%q is not the number of a cell", c.Arg(1))
			}
			succeeded, err := runs.RunCell(c.Session(), c.Arg(0), n)
			if err != nil {
				return err
			}
			return command.FailUnless(succeeded)
		}
	},
}

// SlurmCollect is what the job that follows an array runs.
var SlurmCollect = &command.Verb{
	Name: runs.CollectVerb, Hidden: true, Access: command.Keeps,
	Summary: "record the submitted runs that have ended",
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			_, err := c.Session().OpenForWrite() // which collects them
			return err
		}
	},
}
