package explorecmd

import (
	"cmp"
	"path/filepath"
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/explore"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
)

// A plot in the terminal is at most this large.
const plotWidth, plotHeight = 100, 17

// Plot is git claimset plot.
var Plot = &command.Verb{
	Name: "plot", Access: command.Reads, Changes: true,
	Summary: "draw a variable's curves from several runs",
	Help: `A run has curves if it was made with --series, if its script logged values with a
step, or if its results have a numeric condition such as epoch. A sweep gives a
curve for each cell. Without runs, the latest that have the curve are drawn.`,
	Example: `git claimset plot loss RN1 RN2
git claimset plot loss RN3/1 RN3/4 --log -o loss.svg`,
	Args: []command.Arg{
		{Name: "VARIABLE", Help: "what to draw"},
		{Name: "RUN", Help: "the runs or cells to overlay", Optional: true, Many: true},
	},
	Declare: func(f *command.Flags) command.Action {
		var logY bool
		output := f.StringP("output", "o", "", "write SVG to this `FILE`, or with - to standard output")
		f.Switch(&logY, "log", "make the vertical axis logarithmic")
		return func(c *command.Call) error {
			if *output == "-" && c.JSON {
				return app.Usagef("standard output can hold the plot or the JSON, not both")
			}
			if *output != "" && *output != "-" && !strings.EqualFold(filepath.Ext(*output), ".svg") {
				return app.Usagef("a plot is written as SVG, and %s does not end in .svg", *output).
					Try("for LaTeX, convert it afterwards: rsvg-convert -f pdf -o plot.pdf plot.svg")
			}
			chart, err := explore.Chart(c.Session(), c.Arg(0), strings.Fields(strings.ReplaceAll(strings.Join(c.Args[1:], " "), ",", " ")))
			if err != nil {
				return err
			}
			chart.LogY = logY
			if n, all := chart.Undrawable(); all {
				return app.Usagef("--log needs values above zero, and %s has none", chart.Y)
			} else if n > 0 {
				c.Say(lab.Warning, "--log leaves out %s at or below zero", prose.Count(n, "value"))
			}
			switch *output {
			case "":
				c.Print(chart, func() { c.PrintLines(chart.Text(min(cmp.Or(terminalWidth(c), defaultWidth), plotWidth), plotHeight)) })
			case "-":
				c.PrintText(chart.SVG())
			default:
				if err := explore.SaveChart(c.Session(), chart, *output); err != nil {
					return err
				} else if c.DryRun {
					return c.Would("write %s", *output)
				}
				c.Print(chart, func() { c.Linef("%s", *output) })
			}
			return nil
		}
	},
}
