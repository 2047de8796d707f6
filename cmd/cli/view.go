package cli

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
)

func init() {
	register(&Verb{
		Name: "view", Group: Reading, Order: 36, Access: Reads,
		Summary: "print the whole record as plain text",
		Help: `Prints the record's head, its actors, each hypothesis with its trail, and a
timeline. A run shows how many results it has, and never their values.`,
		Example: `git claimset view
git claimset view --hypothesis H1`,
		Declare: func(f *Flags) Action {
			var only event.ID
			f.ID(&only, "hypothesis", "show only the trail of the hypothesis `ID`")
			return func(c *Call) error {
				logs, r, err := c.Load()
				if err != nil {
					return err
				}
				if r.Get(only) == nil && logs.Holding(only) != "" {
					r = logs.View(logs.Holding(only))
				}
				if e := r.Get(only); f.Changed("hypothesis") && (e == nil || e.Type != event.TypeHypothesis) {
					return rules.Refuse("L12", "%q is not a hypothesis of this record", only).Try("git claimset list --type hypothesis")
				}
				c.printView(report.Read(logs, r, only))
				return nil
			}
		},
	})
}
