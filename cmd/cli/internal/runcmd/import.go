package runcmd

import (
	"fmt"
	"slices"
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/runs"
	"claimset/cmd/internal/table"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
)

// Import is git claimset import.
var Import = &command.Verb{
	Name: "import", Access: command.Writes, Without: []string{"supersedes"},
	Summary: "record results that were made earlier, as an exploratory run",
	Help: `Reads each file as run --results-from does, and keeps a copy. Nothing shows what code
made these numbers, so they are shown as imported, rank as unverified, and can
never decide a plan. If a file cannot be read, nothing is recorded. With --dry-run
it prints a table of the results that it would record.`,
	Example: `git claimset import results/metrics.json
git claimset import --dry-run 'book.xlsx#Scores' --measure time
git claimset import scores.csv --compare variant=int8:fp32 --unit seed`,
	Args: []command.Arg{{Name: "FILE", Help: formats + "; FILE#PART picks a key, sheet or table", Many: true}},
	Declare: func(f *command.Flags) command.Action {
		var options experiment.Options
		var params []string
		f.Each(&options.ResultsMatch, "results-match", "read the files as text, and take numbers by a `PATTERN` with named groups")
		declareReading(f, &options)
		declareComparison(f, &options)
		f.Each(&params, "param", "record a setting as `NAME=VALUE`; the value is JSON if it parses, else text")
		return func(c *command.Call) error {
			parameters, err := parseParams(params)
			if err != nil {
				return err
			}
			options.ResultsFrom = c.Args
			if c.DryRun {
				return previewImport(c, options, parameters)
			}
			job, err := runs.PrepareImport(options, parameters)
			if err != nil {
				return err
			}
			return c.Run(job)
		}
	},
}

func previewImport(c *command.Call, o experiment.Options, parameters canon.Object) error {
	preview, err := runs.PreviewImport(c.Session(), o, parameters, c.AllowSecrets)
	if err != nil {
		return err
	}
	c.Print(struct {
		DryRun  bool                `json:"dry_run"`
		Would   string              `json:"would"`
		Results []event.Observation `json:"results"`
	}{true, "record a run of " + event.ShellWords(append([]string{"git", "claimset", "import"}, o.ResultsFrom...)...), preview.Results},
		func() { c.PrintLines(resultsTable(preview.Results).Lines()) })
	for line := range strings.Lines(preview.Messages) {
		c.Remark("%s", strings.TrimSuffix(line, "\n"))
	}
	c.Say(lab.Info, "dry run: %s would be recorded, and nothing was written", prose.Count(len(preview.Results), "result"))
	return nil
}

// resultsTable has a row for each result, with every digit that is recorded.
// Columns that no result uses are left out.
func resultsTable(results []event.Observation) table.Table {
	t := table.Table{
		{Heading: "variable"}, {Heading: "value"}, {Heading: "unit"}, {Heading: "uncertainty"},
		{Heading: "interval"}, {Heading: "statistic"}, {Heading: "approximate"}, {Heading: "conditions"},
	}
	for _, o := range results {
		var uncertainty []string
		for part := range o.Uncertainty.Items() {
			if value, kind := part.Get("value"), part.Get("kind"); len(part.Object()) == 2 && value != "" {
				uncertainty = append(uncertainty, fmt.Sprintf("± %s (%s)", value, kind))
			} else {
				uncertainty = append(uncertainty, event.Pairs(part.Object()))
			}
		}
		for i, text := range []string{
			o.Name(), o.Value.String(), describeField(o.Unit), strings.Join(uncertainty, "; "),
			describeField(o.Interval), describeField(o.Statistic), describeField(o.Approximate), describeField(o.Conditions),
		} {
			t[i].Cells = append(t[i].Cells, table.Cell{Text: text, IsNumber: t[i].Heading == "value"})
		}
	}
	return slices.DeleteFunc(t, func(c table.Column) bool {
		return !slices.ContainsFunc(c.Cells, func(cell table.Cell) bool { return cell.Text != "" })
	})
}

func describeField(v canon.Value) string {
	switch v.Kind() {
	case canon.KindNull:
		return ""
	case canon.KindObject:
		return event.Pairs(v.Object())
	}
	return v.String()
}
