package recordcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/event"
)

// Paper is git claimset paper.
var Paper = &command.Verb{
	Name: "paper", Access: command.Writes,
	Summary: "name a paper, and the questions that it reports",
	Help: `A study can give several papers. Each question belongs to at most one of them;
to change a paper's questions, record it again with --supersedes.`,
	Example: `git claimset paper sorting --questions Q1 Q2 --title "Sorting before compressing"`,
	Args:    []command.Arg{{Name: "NAME", Help: event.NameRule}},
	Declare: func(f *command.Flags) command.Action {
		var b event.Paper
		f.IDs(&b.Questions, "questions", "the questions that the paper reports")
		f.Text(&b.Title, "title", "its working title")
		f.Require("questions")
		return func(c *command.Call) error {
			b.Name = c.Arg(0)
			return c.Append(&b)
		}
	},
}
