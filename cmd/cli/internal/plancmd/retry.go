package plancmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/cli/internal/runcmd"
	"claimset/cmd/internal/app/plans"
	"claimset/git-claimset/event"
)

// Retry is git claimset retry.
var Retry = &command.Verb{
	Name: "retry", Access: command.Writes, Without: []string{"supersedes"},
	Summary: "repeat a test that a bug spoiled",
	Help: `Fix the bug and commit first. This then records the spoiled test's verdict and a
deviation, plans the same test again, runs it, and voids the first plan. Every step
stays in the record, and readers see that the repeat is a second test.

The command and its options are those of the plan, or of its run, except for any
that you give. If a step is refused, the same command goes on from there.

Only a person voids a plan. An agent asks, waits for the answer, and records it
with --on-behalf-of and the person's own --words. The exit code is the command's.`,
	Example: `git claimset retry PL1 --why "The script read the wrong column"
git claimset retry PL1 --why "The command had a typo" -- ./evaluate --seed {seed}`,
	Args: []command.Arg{
		{Name: "PLAN", Help: "the decided plan whose run was defective"},
		{Name: "COMMAND", Help: "the corrected command", Command: true, AfterDashes: true, Optional: true},
	},
	Declare: func(f *command.Flags) command.Action {
		retry := plans.Retry{Parse: runcmd.ParseInvocation}
		var changes runcmd.InvocationFlags
		f.Text(&retry.Why, "why", "`TEXT` that explains the defect")
		changes.Declare(f)
		f.Switch(&retry.NoRun, "no-run", "stop once the repeat is planned; run it yourself, say on a cluster, and then retry again")
		command.NoPinFlag(f, &retry.NoPin)
		f.ID(&retry.Relay.OnBehalfOf, "on-behalf-of", "the `ACTOR` whose decision an agent is recording")
		command.QuotedFlags(f, &retry.Relay.Quoted)
		f.Require("why")
		return func(c *command.Call) (err error) {
			if retry.Changes, err = changes.For(c.Args[1:]); err != nil {
				return err
			}
			retry.Plan, retry.Run = event.ID(c.Arg(0)), c.RunStep
			done, err := retry.Do(c.Session())
			if err != nil {
				return err
			} else if c.JSON {
				c.PrintJSON(done)
			}
			return command.ExitCode(done.ExitCode)
		}
	},
}
