package runcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/experiment"
)

func declareSweep(f *command.Flags, o *experiment.Options) {
	f.Each(&o.ResultsFrom, "results-from", "take the numbers from this JSON, YAML, TOML, CSV, TSV or JSON Lines `FILE`, which the command writes")
	f.Switch(&o.Appends, "appends", "with --results-from: the command adds to a table, whose earlier rows give no results")
	declareLabels(f, o)
	f.Each(&o.Each, "each", "run the command for each of `NAME=VALUE,…`, with the value in place of {NAME}; NAME=1..10 counts")
	declareComparison(f, o)
}

func declareLabels(f *command.Flags, o *experiment.Options) {
	f.Each(&o.Labels, "label", "take this `COLUMN` as a condition, although it holds numbers")
}

func declareComparison(f *command.Flags, o *experiment.Options) {
	f.Each(&o.Compare, "compare", "give each variable's difference between two arms, as `NAME=ARM:COMPARATOR`")
	f.Text(&o.Unit, "unit", "with --compare: the `CONDITION` that tells the repetitions apart, such as seed")
}
