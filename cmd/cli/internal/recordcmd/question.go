// Package recordcmd declares the verbs that record one event each, such as a question or a note.
package recordcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/event"
)

// Question is git claimset question.
var Question = &command.Verb{
	Name: "question", Access: command.Writes,
	Summary: "record a research question",
	Help:    `Every hypothesis addresses a question, and a paper reports one or more of them.`,
	Example: `git claimset question "Does sorting the input make it compress better?"`,
	Args:    []command.Arg{{Name: "TEXT", Help: "the question or aim"}},
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error { return c.Append(&event.Question{Text: c.Arg(0)}) }
	},
}
