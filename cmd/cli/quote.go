package cli

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/source"
)

func init() {
	register(&Verb{
		Name: "quote", Group: Sources, Order: 20, Access: Reads,
		Summary: "check that a source has some words, and say where",
		Help: `Prints, as JSON, the words as the source has them, the text on each side, and
their place in characters from the start. Only white space may differ from what
you type.`,
		Example: `git claimset quote SR1 "the build takes an hour"`,
		Args:    []Arg{{Name: "SOURCE", Help: "any version of the source"}, {Name: "WORDS", Help: "the passage"}},
		Declare: func(*Flags) Action {
			return func(c *Call) error {
				id := event.ID(c.Arg(0))
				r, err := c.loadHolding(id)
				if err != nil {
					return err
				}
				e, err := source.Latest(r, id)
				if err != nil {
					return err
				}
				excerpt, err := source.Cite(c.place.FS(), e, c.Arg(1))
				if err != nil {
					return err
				}
				if excerpt.Occurrences > 1 {
					c.Say(lab.Warning, "%s has these words %d times, and this is the first", e.ID, excerpt.Occurrences)
				}
				c.PrintJSON(excerpt)
				return nil
			}
		},
	})
}
