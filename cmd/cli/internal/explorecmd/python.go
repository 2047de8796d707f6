package explorecmd

import (
	"cmp"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/explore"
	"claimset/git-claimset/lab"
)

// Python is git claimset python.
var Python = &command.Verb{
	Name: "python", Changes: true,
	Summary: "write git_claimset.py, for logging from scripts and notebooks",
	Help: `The file needs nothing but Python. It has log, for results and curves; runs, which
gives rows for pandas; and run, which records a with block in a notebook. Outside a
run, log does nothing, so the script still works without this tool.

Commit the file with your code. Run this command again to update it.`,
	Example: `git claimset python
git claimset python src`,
	Args: []command.Arg{{Name: "DIR", Help: "the folder to put it in; by default the current one", Optional: true}},
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			file, err := explore.WritePython(cmp.Or(c.Arg(0), "."), c.DryRun)
			if err != nil {
				return err
			} else if c.DryRun {
				return c.Would("write %s", file)
			}
			c.Print(struct {
				File string `json:"file"`
			}{file}, func() { c.Linef("%s", file) })
			c.Say(lab.Info, "commit it, and in a script: from git_claimset import log; log(loss=0.31, step=1)")
			return nil
		}
	},
}
