package cli

import "claimset/git-claimset/event"

func init() {
	register(&Verb{
		Name: "question", Group: Testing, Order: 10, Access: Writes,
		Summary: "record a research question",
		Help:    `Every hypothesis addresses a question, and a paper reports one or more of them.`,
		Example: `git claimset question "Does sorting the input make it compress better?"`,
		Args:    []Arg{{Name: "TEXT", Help: "the question or aim"}},
		Declare: func(*Flags) Action {
			return func(c *Call) error { return c.Append(&event.Question{Text: c.Arg(0)}) }
		},
	})
}
