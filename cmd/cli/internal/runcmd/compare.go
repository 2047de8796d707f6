package runcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/runs"
	"claimset/git-claimset/experiment"
)

// Compare is git claimset compare.
var Compare = &command.Verb{
	Name: "compare", Access: command.Reads,
	Summary: "compare two arms of recorded runs, and record nothing",
	Help: `Prints what run --compare would have added. The runs are chosen with their results
known, so the comparison is exploratory.

An arm or a unit is a condition of the results, a parameter or the seed of their
run, or "run" for the run itself. Without --compare it is the comparison that the
runs recorded, or else that of the first of two runs with the second.

A difference is the arm minus the comparator: here, the first run minus the second.
That is the opposite of diff.`,
	Example: `git claimset compare RN1 RN2 --unit seed
git claimset compare RN1 RN2 RN3 RN4 RN5 RN6 --compare variant=int8:fp32 --unit seed`,
	Args: []command.Arg{{Name: "RUN", Help: "the runs whose results are compared", Many: true}},
	Declare: func(f *command.Flags) command.Action {
		var options experiment.Options
		declareComparison(f, &options)
		return func(c *command.Call) error { return c.Show(runs.Compare(c.Session(), c.IDs(), options)) }
	},
}
