package runcmd

import (
	"bufio"
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/runs"
	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
)

// Reproduce is git claimset reproduce.
var Reproduce = &command.Verb{
	Name: "reproduce", Access: command.Writes, Without: []string{"supersedes"},
	Summary: "run a recorded run again from its exact code, and compare",
	Help: `Checks out the run's commit in a temporary folder, applies the changes that were
uncommitted then, checks the hashes of its data, and asks before it runs the command.
The rerun is recorded as exploratory. Each result is printed beside the original,
and the exit code is 1 if any differs.

The command comes from the record, and runs with your rights: read it first.`,
	Example: `git claimset reproduce RN4
git claimset reproduce RN4 --yes --tolerance 0.001`,
	Args: []command.Arg{{Name: "RUN", Help: "the run to repeat"}},
	Declare: func(f *command.Flags) command.Action {
		var yes bool
		f.Switch(&yes, "yes", "run the command without asking")
		tolerance := f.Float64("tolerance", 0, "the `FRACTION` of its original by which a value may differ")
		return func(c *command.Call) error {
			if !(*tolerance >= 0 && *tolerance < 1e6) {
				return app.Usagef("--tolerance takes a fraction such as 0.001")
			}
			return reproduce(c, event.ID(c.Arg(0)), *tolerance, yes)
		}
	},
}

func reproduce(c *command.Call, id event.ID, tolerance float64, yes bool) error {
	rerun, err := runs.Reproduce(c.Session(), runs.Reproduction{
		Run: id, Tolerance: tolerance, Confirm: func() error { return askToRun(c, yes) },
		Streams: runs.Streams{Stdin: c.Stdin, Stdout: c.Stderr, Stderr: c.Stderr},
	})
	if err != nil {
		return err
	} else if c.DryRun {
		return c.WouldRun(rerun.Command)
	}
	c.SayRecorded(rerun.Outcome)
	c.PrintView(rerun.Comparison)
	return command.FailUnless(rerun.Comparison.Agrees)
}

func askToRun(c *command.Call, yes bool) error {
	if yes || c.DryRun {
		return nil
	}
	if command.Terminal(c.Stdin) == nil {
		return rules.Refuse(rules.Record, "nothing was run, since there is no terminal to ask at").Try("read the command above, and add --yes")
	}
	c.Remark("Run it? [y/N]")
	answer, _ := bufio.NewReader(c.Stdin).ReadString('\n') // no answer is a no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return rules.Refuse(rules.Record, "nothing was run")
	}
	return nil
}
