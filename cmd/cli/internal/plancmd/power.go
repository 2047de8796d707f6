package plancmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/plans"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
)

// Power is git claimset power.
var Power = &command.Verb{
	Name: "power", Access: command.Reads,
	Summary: "say how many units a test needs",
	Help: `Gives the number of units, such as seeds, that each arm of a t-test needs to find
a difference of a given size. The standard deviation comes from a pilot run, or
from --sd, which needs no study.

A pilot's arms are those that it compared, and are paired if they share their
units. Of several comparisons of the variable, the one that varies most counts.
The values of a pilot without arms are taken as one arm.`,
	Example: `git claimset power RN7 --on loss --effect 0.02
git claimset power --sd 1 --effect 0.5 --paired`,
	Args: []command.Arg{{Name: "RUN", Help: "the pilot run", Optional: true}},
	Declare: func(f *command.Flags) command.Action {
		var q experiment.SizeQuestion
		var on string
		var arms experiment.Options
		f.Float64Var(&q.Effect, "effect", 0, "the smallest difference `X` that is worth finding, in the variable's own unit")
		f.Text(&on, "on", "with a pilot: the `VARIABLE`, or {…} with variable and conditions")
		f.Each(&arms.Compare, "compare", "with a pilot that compared nothing: its arms, as `NAME=ARM:COMPARATOR`")
		f.Text(&arms.Unit, "unit", "with --compare: the `CONDITION` that tells the repetitions apart")
		f.Float64Var(&q.SD, "sd", 0, "without a pilot: the standard deviation `X` within an arm or, with --paired, of the differences")
		f.Switch(&q.Paired, "paired", "both arms have the same units, or there is one sample")
		f.Float64Var(&q.Alpha, "alpha", 0.05, "the significance level `P`; for a corrected family, divide it by the number of comparisons")
		f.Float64Var(&q.Power, "power", 0.8, "the chance `P` of finding the difference")
		f.Switch(&q.OneSided, "one-sided", "the test is one-sided")
		f.Require("effect")
		return func(c *command.Call) error {
			size, err := sizeOf(c, q, on, arms)
			if err == nil {
				c.Session().Warn(size.Warnings()...)
			}
			return c.Show(size, err)
		}
	},
}

func sizeOf(c *command.Call, q experiment.SizeQuestion, on string, arms experiment.Options) (size experiment.Size, err error) {
	switch pilot := event.ID(c.Arg(0)); {
	case pilot != "" && on != "" && !c.Flags.Changed("sd"):
		of, err := parseQuantity(on)
		if err != nil {
			return size, app.Usagef("--on: %v", err)
		}
		return plans.SizeFromPilot(c.Session(), pilot, of, arms, q)
	case pilot != "" || !c.Flags.Changed("sd") || c.Flags.AnyGiven("on", "compare", "unit"):
		return size, app.Usagef("power needs either a pilot run with --on, or --sd").Try("%s", c.Verb.FirstExample())
	}
	if size, err = q.Answer(); err != nil {
		return size, app.Usagef("%v", err)
	}
	return size, nil
}
