package plancmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/cli/internal/runcmd"
	"claimset/cmd/internal/app/plans"
	"claimset/git-claimset/event"
)

// Prereg is git claimset prereg.
var Prereg = &command.Verb{
	Name: "prereg", Access: command.Inspects,
	Summary: "print a plan as a pre-registration, or its deviations",
	Help: `Prints Markdown under the headings that registries ask for, with the plan's hash
and the receipt that dates it. It says only what the record held when the plan was
written. For a plan that has been run, it is the version that decided the test.

With --deviations it prints the statement that journals ask for afterwards.`,
	Example: `git claimset prereg PL1 > preregistration.md
git claimset prereg PL1 --deviations`,
	Args: []command.Arg{{Name: "PLAN", Help: "a confirmatory or estimation plan"}},
	Declare: func(f *command.Flags) command.Action {
		var deviations bool
		f.Switch(&deviations, "deviations", "print every correction, deviation and repeat of the plan")
		return func(c *command.Call) error {
			return c.Show(plans.Preregistration(c.Session(), event.ID(c.Arg(0)), deviations, runcmd.ParseInvocation))
		}
	},
}
