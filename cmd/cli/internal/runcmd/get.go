package runcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/runs"
	"claimset/git-claimset/event"
)

// Get is git claimset get.
var Get = &command.Verb{
	Name: "get", Access: command.Inspects,
	Summary: "fetch a run's large outputs from Git LFS",
	Help: `Cloning a study downloads no output that is too large for git. This fetches them
into the run's folder, checks their hashes and prints their paths.

A study stores large outputs in Git LFS after git claimset setup --lfs. The outputs
of a run on private data are never stored, so they cannot be fetched.`,
	Example: `git claimset get RN4
git claimset get RN4 checkpoints/last.pt`,
	Args: []command.Arg{
		{Name: "RUN", Help: "the run that made the files"},
		{Name: "PATH", Help: "one file or folder among its outputs; else all", Optional: true},
	},
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			paths, err := runs.Get(c.Session(), event.ID(c.Arg(0)), c.Arg(1))
			if err == nil || !c.JSON {
				c.Print(paths, func() { c.PrintLines(paths) })
			}
			return err
		}
	},
}
