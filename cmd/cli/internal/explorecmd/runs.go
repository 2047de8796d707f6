// Package explorecmd declares the verbs for looking at runs: their table, their
// differences, their curves and their output.
package explorecmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/explore"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/report"
)

// Runs is git claimset runs.
var Runs = &command.Verb{
	Name: "runs", Access: command.Reads,
	Summary: "list runs as a table of the parameters that vary and the results",
	Help: `There is a row for each run, or for each cell of a sweep. Parameters come from
--param, --each, --setting and --config-from, and from words of the command such as
--lr 0.1 and lr=0.1. A result with conditions has a column such as loss[split=test].

--sort puts the best first: the largest, unless a term says that lower is better.
At a terminal, the columns that do not fit are left out and named.

Every run also has the columns run, cell, name, status, label, plan, started,
duration, by, commit, dirty and command. If a parameter or result has one of these
names, write run.label and so on. CSV and JSON have every digit.`,
	Example: `git claimset runs --sort accuracy
git claimset runs --where 'lr<0.1' --columns 'lr,val_*' --last 20
git claimset runs --group-by model --format markdown`,
	Declare: func(f *command.Flags) command.Action {
		var q report.RunQuery
		var format string
		f.Text(&q.Sort, "sort", "order by this `COLUMN`: a result from its best value, anything else from its lowest")
		f.Each(&q.Where, "where", "keep the rows that meet a `COMPARISON` such as 'lr<0.1' or model=svm")
		f.Each(&q.Columns, "columns", "show these `NAMES`, with commas between; a name may end in *")
		f.Each(&q.GroupBy, "group-by", "give the mean, standard deviation and n of the rows that agree in these `NAMES`")
		f.IntVar(&q.Last, "last", 0, "keep only the last `N` runs that match")
		command.Choice(f, &format, "format", []string{"text", "csv", "markdown"}, "how the table is written")
		return func(c *command.Call) error {
			if f.Changed("last") && q.Last < 1 {
				return app.Usagef("--last takes a number from 1")
			}
			s, err := explore.Runs(c.Session(), q)
			if err == nil {
				err = explore.SayInProgress(c.Session())
			}
			switch {
			case err != nil:
				return err
			case c.JSON:
				c.PrintJSON(s)
				return nil
			case len(s.Rows) == 0 && len(q.Where) > 0:
				c.Say(lab.Info, "no run matches")
			case len(s.Rows) == 0:
				c.Say(lab.Info, "there are no runs yet: git claimset run -- COMMAND")
			}
			return printRuns(c, s, format)
		}
	},
}

func printRuns(c *command.Call, s *report.RunSelection, format string) error {
	layout := layOutRows
	if len(s.GroupedBy) > 0 {
		layout = layOutGroups
	}
	t, priority := layout(s, format == "csv")
	switch {
	case format == "csv":
		text, err := t.CSV()
		c.PrintText(text)
		return err
	case len(s.Rows) == 0:
	case format == "markdown":
		c.PrintLines(t.Markdown())
	default:
		printFitted(c, t, priority, "choose with --columns")
	}
	return nil
}
