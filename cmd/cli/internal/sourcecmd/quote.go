package sourcecmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/sources"
	"claimset/git-claimset/event"
)

// Quote is git claimset quote.
var Quote = &command.Verb{
	Name: "quote", Access: command.Reads,
	Summary: "check that a source has some words, and say where",
	Help: `Prints, as JSON, the words as the source has them, the text on each side, and
their place in characters from the start. Only white space may differ from what
you type.`,
	Example: `git claimset quote SR1 "the build takes an hour"`,
	Args:    []command.Arg{{Name: "SOURCE", Help: "any version of the source"}, {Name: "WORDS", Help: "the passage"}},
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			excerpt, err := sources.Quote(c.Session(), event.ID(c.Arg(0)), c.Arg(1))
			if err == nil {
				c.PrintJSON(excerpt)
			}
			return err
		}
	},
}
