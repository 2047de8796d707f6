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
and the exit code is 1 if any differs. Of a run that decides a plan, only the results
that the plan's rule reads have to agree.

The command comes from the record, and runs with your rights: read it first.`,
	Example: `git claimset reproduce RN4
git claimset reproduce RN4 --yes --tolerance 0.001
git claimset reproduce RN4 --no-record --ignore seconds`,
	Args: []command.Arg{{Name: "RUN", Help: "the run to repeat"}},
	Declare: func(f *command.Flags) command.Action {
		var yes bool
		var r runs.Reproduction
		f.Switch(&yes, "yes", "run the command without asking")
		f.Float64Var(&r.Tolerance, "tolerance", 0, "the `FRACTION` of its original by which a value may differ")
		f.Each(&r.Ignore, "ignore", "show a difference in this `VARIABLE`, but do not fail on it")
		f.Switch(&r.NoRecord, "no-record", "only compare: write nothing to the record, and need no actor")
		return func(c *command.Call) error {
			if !(r.Tolerance >= 0 && r.Tolerance < 1e6) {
				return app.Usagef("--tolerance takes a fraction such as 0.001")
			}
			return reproduce(c, r, yes)
		}
	},
}

func reproduce(c *command.Call, r runs.Reproduction, yes bool) error {
	r.Run, r.Confirm = event.ID(c.Arg(0)), func() error { return askToRun(c, yes) }
	r.Streams = runs.Streams{Stdin: c.Stdin, Stdout: c.Stderr, Stderr: c.Stderr}
	rerun, err := runs.Reproduce(c.Session(), r)
	if err != nil {
		return err
	} else if c.DryRun {
		return c.WouldRun(rerun.Command)
	}
	if rerun.Outcome != nil {
		c.SayRecorded(rerun.Outcome)
	}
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
