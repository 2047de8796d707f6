// Package explorecmd declares the verbs for looking at runs: their table, their
// differences, their curves and their output.
package explorecmd

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/explore"
	"claimset/cmd/internal/table"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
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

Every run also has the columns run, name, status, plan, started, duration, by,
commit and command. CSV and JSON have every digit.`,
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

// printFitted prints a table within the terminal's width, and names what it left out.
func printFitted(c *command.Call, t table.Table, priority []int, remedy string) {
	width := terminalWidth(c)
	if width == 0 {
		c.PrintLines(t.Lines())
		return
	}
	lines, hidden := t.Fit(width, priority)
	c.PrintLines(lines)
	if len(hidden) > 0 {
		names := make([]string, len(hidden))
		for i, column := range hidden {
			names[i] = t[column].Heading
		}
		c.Say(lab.Info, "no room for %s (%s); %s", prose.Count(len(hidden), "more column"), prose.Brief(strings.Join(names, ", "), 100), remedy)
	}
}

// terminalWidth returns $COLUMNS, or else the width of the terminal, or 0 if there is none.
func terminalWidth(c *command.Call) int {
	if width, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && width > 0 {
		return width
	}
	terminal := command.Terminal(c.Stdout)
	if terminal == nil {
		return 0
	}
	if width, _, err := term.GetSize(int(terminal.Fd())); err == nil && width > 0 {
		return width
	}
	return defaultWidth
}

const defaultWidth = 80

// cellOf returns a value of a column, with every digit if it is to be exact.
func cellOf(column *report.RunColumn, v canon.Value, exact bool) table.Cell {
	cell := table.Cell{Text: column.Format(v), IsNumber: v.Kind() == canon.KindNumber}
	if exact && v != "" {
		cell.Text = v.String()
	}
	return cell
}

// layOutRows returns the table, and the order in which its columns get room.
func layOutRows(s *report.RunSelection, exact bool) (t table.Table, priority []int) {
	for _, column := range s.Shown {
		c := table.Column{Heading: column.Heading(), Cells: make([]table.Cell, len(s.Rows))}
		for i, row := range s.Rows {
			c.Cells[i] = cellOf(column, row.Value(column), exact)
		}
		t = append(t, c)
	}
	return t, s.Priority()
}

func layOutGroups(s *report.RunSelection, exact bool) (t table.Table, priority []int) {
	rank := map[int]int{}
	add := func(heading string, order int, cell func(g report.RunGroup) table.Cell) {
		c := table.Column{Heading: heading}
		for _, g := range s.Groups {
			c.Cells = append(c.Cells, cell(g))
		}
		rank[len(t)], priority, t = order, append(priority, len(t)), append(t, c)
	}
	number := func(text string) table.Cell { return table.Cell{Text: text, IsNumber: true} }
	for i, column := range s.GroupedBy {
		add(column.Heading(), 0, func(g report.RunGroup) table.Cell { return cellOf(column, g.Key[i], exact) })
	}
	add("n", 0, func(g report.RunGroup) table.Cell { return number(strconv.Itoa(len(g.Rows))) })
	for _, column := range s.Shown {
		if !column.IsResult() {
			continue
		}
		order := 1
		if column == s.SortedBy {
			order = 0
		}
		if !exact {
			add(column.Heading(), order, func(g report.RunGroup) table.Cell { return number(meanAndSD(g, column)) })
			continue
		}
		statistic := func(name string, needs int, of func(report.RunGroup) float64) {
			add(column.Heading()+" "+name, order, func(g report.RunGroup) table.Cell {
				if g.Summary(column).N < needs {
					return table.Cell{}
				}
				return number(strconv.FormatFloat(of(g), 'g', -1, 64))
			})
		}
		statistic("mean", 1, func(g report.RunGroup) float64 { return g.Summary(column).Mean })
		statistic("sd", 2, func(g report.RunGroup) float64 { return g.Summary(column).SD })
		statistic("n", 0, func(g report.RunGroup) float64 { return float64(g.Summary(column).N) })
	}
	slices.SortStableFunc(priority, func(a, b int) int { return cmp.Compare(rank[a], rank[b]) })
	return t, priority
}

// meanAndSD returns "0.91 ± 0.012", with the count if some rows have no value.
func meanAndSD(g report.RunGroup, column *report.RunColumn) string {
	summary := g.Summary(column)
	if summary.N == 0 {
		return ""
	}
	text := prose.Number(summary.Mean)
	if summary.N > 1 {
		text += " ± " + prose.Number(summary.SD)
	}
	if summary.N < len(g.Rows) {
		text += fmt.Sprintf(" (n=%d)", summary.N)
	}
	return text
}
