package explorecmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/explore"
	"claimset/cmd/internal/table"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

// ShowRun prints a run, or a cell such as RN3/2, for a person to read.
func ShowRun(c *command.Call, id string) error {
	v, err := explore.View(c.Session(), id)
	if err != nil {
		return err
	}
	d, err := v.Detail(id)
	if err != nil {
		return err
	}
	c.Session().Warn(v.Remarks...)
	c.Print(d.Selection, func() { printRun(c, d) })
	return nil
}

func printRun(c *command.Call, d *report.RunDetail) {
	c.Linef("%s", d.Title)
	c.PrintLines(indented(pairs(d.Facts)))
	printSection(c, "Parameters", pairs(d.Parameters))
	if d.IsSweep {
		c.Linef("")
		t, priority := layOutRows(d.Selection, false)
		printFitted(c, t, priority, "see git claimset runs --where run="+string(d.Run.ID))
	}
	var ids, labels, values []string
	for _, r := range d.Results {
		ids, labels, values = append(ids, string(r.ID)), append(labels, r.Label), append(values, r.Value)
	}
	results := table.Table{table.Texts("", ids...), table.Texts("", labels...), table.Texts("", values...)}
	printSection(c, "Results", abridge(results.Lines(), "results: git claimset list --type result"))
	printSection(c, "Curves", abridge(d.Curves, "curves"))
	run := event.As[event.Run](d.Run)
	printSection(c, "Data", abridge(fileLines(run.Data), "files"))
	printSection(c, "Outputs, in "+app.ShortPath(c.Session().Place().Path(record.RunDir(d.Run.ID))), abridge(fileLines(d.Outputs), "files"))
}

func pairs(m canon.Map[string]) []string {
	var values []string
	for _, e := range m {
		values = append(values, e.Value)
	}
	return table.Table{table.Texts("", m.Keys()...), table.Texts("", values...)}.Lines()
}

func indented(lines []string) []string {
	for i := range lines {
		lines[i] = "  " + lines[i]
	}
	return lines
}

func fileLines(files []event.File) (lines []string) {
	for _, file := range files {
		lines = append(lines, canon.Short(file.Hash)+"  "+file.Path)
	}
	return lines
}
