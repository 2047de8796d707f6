package manuscriptcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/manuscripts"
)

// Check is git claimset manuscript check.
var Check = &command.Verb{
	Name: "manuscript check", Access: command.Inspects,
	Summary: "check a paper's numbers, figures and tests against the record",
	Help: `Reads LaTeX with its inputs, Markdown, Quarto and R Markdown, and also Word and PDF
if pandoc and pdftotext are installed. It exits with 1 for a number that no result
gives, an interval at the wrong level, generated text that is out of date or was
edited, a number from a void, retracted or failed run, a figure that no run wrote,
or a test that is left out.

Mark a number from outside the record with the comment "claimset: elsewhere" on its
line. A match is weak if many other numbers would have matched too: read those.`,
	Example: `git claimset manuscript check paper.tex
git claimset manuscript check paper.docx --elsewhere 91.2`,
	Args: []command.Arg{{Name: "FILE", Help: "the files of one manuscript", Many: true}},
	Declare: func(f *command.Flags) command.Action {
		var paper string
		var elsewhere []string
		var all bool
		f.Text(&paper, "paper", "expect only the tests of the paper with this `NAME`")
		f.Each(&elsewhere, "elsewhere", "pass over this `NUMBER`, as it is written, wherever it stands")
		f.Switch(&all, "all", "list every match, not only the weak ones")
		return func(c *command.Call) error {
			report, err := manuscripts.Check(c.Session(), c.Args, paper, elsewhere)
			if err != nil {
				return err
			}
			c.Print(report, func() { c.PrintLines(report.Lines(all)) })
			return command.FailUnless(report.OK)
		}
	},
}
