package runcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/runs"
	"claimset/git-claimset/experiment"
)

// Import is git claimset import.
var Import = &command.Verb{
	Name: "import", Access: command.Writes, Without: []string{"supersedes"},
	Summary: "record results that were made earlier, as an exploratory run",
	Help: `Reads each file as run --results-from does, and keeps a copy. Nothing shows what code
made these numbers, so they are shown as imported, rank as unverified, and can
never decide a plan. If a file cannot be read, nothing is recorded.`,
	Example: `git claimset import results/metrics.json
git claimset import scores.csv --compare variant=int8:fp32 --unit seed`,
	Args: []command.Arg{{Name: "FILE", Help: "JSON, YAML, TOML, CSV, TSV or JSON Lines", Many: true}},
	Declare: func(f *command.Flags) command.Action {
		var options experiment.Options
		var params []string
		declareLabels(f, &options)
		declareComparison(f, &options)
		f.Each(&params, "param", "record a setting as `NAME=VALUE`; the value is JSON if it parses, else text")
		return func(c *command.Call) error {
			parameters, err := command.ParsePairs("param", params)
			if err != nil {
				return err
			}
			options.ResultsFrom = c.Args
			job, err := runs.PrepareImport(options, parameters)
			if err != nil {
				return err
			}
			return c.Run(job)
		}
	},
}
