package explorecmd

import (
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/explore"
	"claimset/cmd/internal/table"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/report"
)

// Diff is git claimset diff.
var Diff = &command.Verb{
	Name: "diff", Access: command.Reads,
	Summary: "show what differs between two runs",
	Help: `Compares the command, parameters, data, environment, code and results. The code
includes changes that were uncommitted, and the environment includes the packages
that --env-from listed. A cell of a sweep is named as in the table of runs: RN3/2.

A difference is TO minus FROM. That is the opposite of compare, which subtracts the
second run from the first. Results that are equal are counted on standard error.`,
	Example: `git claimset diff RN1 RN2
git claimset diff RN3/1 RN3/4`,
	Args: []command.Arg{{Name: "FROM", Help: "a run or a cell"}, {Name: "TO", Help: "the run or cell to compare with it"}},
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			d, err := explore.Diff(c.Session(), c.Arg(0), c.Arg(1))
			if err == nil {
				c.Print(d, func() { printDiff(c, d) })
			}
			return err
		}
	},
}

func printDiff(c *command.Call, d *report.RunDiff) {
	c.Linef("%s → %s", d.From, d.To)
	var same []string
	section := func(heading string, lines []string) {
		if len(lines) == 0 {
			same = append(same, strings.ToLower(heading))
		}
		printSection(c, heading, lines)
	}
	var commandLines []string
	for _, change := range d.Command {
		if change.Name == "command" {
			commandLines = append(commandLines, "- "+change.Old.String(), "+ "+change.New.String())
		} else {
			commandLines = append(commandLines, changeLines([]report.RunChange{change})...)
		}
	}
	section("Command", commandLines)
	section("Parameters", changeLines(d.Parameters))
	section("Data", changeLines(d.Data))
	section("Environment", changeLines(d.Environment))
	section("Code", append(changeLines(d.Code), abridge(patchLines(d.Patch), "lines; --json has them all")...))
	section("Results", abridge(resultLines(d), "results; --json has them all"))
	if len(same) > 0 {
		c.Linef("")
		c.Linef("No difference in: %s", strings.Join(same, ", "))
	}
	for _, note := range d.Notes() {
		c.Say(lab.Info, "%s", note)
	}
}

func changeLines(changes []report.RunChange) []string {
	var names, texts []string
	for _, change := range changes {
		names, texts = append(names, change.Name), append(texts, change.Text())
	}
	return table.Table{table.Texts("", names...), table.Texts("", texts...)}.Lines()
}

// patchLines returns a diff without the headers that only git needs.
func patchLines(patch string) (lines []string) {
	for line := range strings.Lines(patch) {
		if !strings.HasPrefix(line, "diff --git ") && !strings.HasPrefix(line, "index ") {
			lines = append(lines, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
		}
	}
	return lines
}

func resultLines(d *report.RunDiff) []string {
	t := make(table.Table, 6)
	for _, r := range d.Results {
		old, now, difference := r.Rounded()
		for i, cell := range []table.Cell{
			{Text: r.Name}, {Text: old, IsNumber: true}, {Text: "→"}, {Text: now, IsNumber: true},
			{Text: difference, IsNumber: true}, {Text: r.Judged},
		} {
			t[i].Cells = append(t[i].Cells, cell)
		}
	}
	return t.Lines()
}
