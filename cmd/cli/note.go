package cli

import "claimset/git-claimset/event"

func init() {
	register(&Verb{
		Name: "note", Group: Recording, Order: 10, Access: Writes,
		Summary: "record an observation",
		Help:    `A note holds whatever is worth keeping and is not yet a hypothesis or a decision.`,
		Example: `git claimset note "The second run was slower on a cold cache" --refers-to RN2`,
		Args:    []Arg{{Name: "TEXT", Help: "what was observed"}},
		Declare: func(f *Flags) Action {
			var b event.Note
			f.IDs(&b.RefersTo, "refers-to", "the events that the note is about")
			return func(c *Call) error {
				b.Text = c.Arg(0)
				return c.Append(&b)
			}
		},
	})
}
