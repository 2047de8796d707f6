package runcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/experiment"
)

func declareSweep(f *command.Flags, o *experiment.Options) {
	f.Paths(&o.ResultsFrom, "results-from", "take the numbers from this `FILE`, which the command writes: "+formats+"; FILE#PART picks a key, sheet or table")
	f.Switch(&o.Appends, "appends", "with --results-from: the command adds to a table, whose earlier rows give no results")
	f.Each(&o.ResultsMatch, "results-match", "take numbers from what the command prints, by a `PATTERN` with named groups")
	f.Paths(&o.Series, "series", "keep the curves in this `FILE`, which the command writes, and take only their last values as results")
	f.Text(&o.X, "x", "with --series: the `COLUMN` of steps, if it is not step, iteration or epoch")
	f.Paths(&o.Outputs, "output", "keep what the command writes at this `PATH`: a file, a folder or a pattern")
	f.Text(&o.ConfigFrom, "config-from", "record as parameters the JSON, YAML or TOML `FILE` in which the command saves its configuration; it may be a pattern")
	f.Text(&o.EnvFrom, "env-from", "keep what this `COMMAND` prints as the list of packages, such as 'pip freeze'")
	declareReading(f, o)
	f.Each(&o.Each, "each", "run the command for each of `NAME=VALUE,…`, with the value in place of {NAME}; NAME=1..10 counts")
	declareComparison(f, o)
}

const formats = "JSON, YAML, TOML, CSV, TSV, JSON Lines, Excel, SQLite or TensorBoard"

// declareReading declares the flags that settle how a file is read.
func declareReading(f *command.Flags, o *experiment.Options) {
	f.Each(&o.Labels, "label", "take this `COLUMN` as a condition, although it holds numbers")
	f.Each(&o.Measures, "measure", "take the numbers of this `COLUMN` as results, although it holds text such as 12.5 ms")
	f.Text(&o.Header, "header", "the `LINE` that names a table's columns, lines such as 1-2, or none for rows of a key and a value")
	f.Text(&o.Encoding, "encoding", "the `NAME` of the file's encoding, if it is not UTF-8")
}

func declareComparison(f *command.Flags, o *experiment.Options) {
	f.Each(&o.Compare, "compare", "give each variable's difference between two arms, as `NAME=ARM:COMPARATOR`")
	f.Text(&o.Unit, "unit", "with --compare: the `CONDITION` that tells the repetitions apart, such as seed")
}
