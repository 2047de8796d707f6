package cli

import (
	"cmp"

	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
)

func init() {
	register(&Verb{
		Name: "view", Group: Reading, Order: 36, Access: Reads,
		Summary: "print the whole record as plain text",
		Help: `Prints the record's head, its actors, the trail of each hypothesis and planned
estimate, and a timeline. A run shows how many results it has, and never their values.`,
		Example: `git claimset view
git claimset view --hypothesis H1`,
		Declare: func(f *Flags) Action {
			var hypothesis, estimate event.ID
			f.ID(&hypothesis, "hypothesis", "show only the trail of the hypothesis `ID`")
			f.ID(&estimate, "estimate", "show only the trail of the estimation `PLAN`")
			return func(c *Call) error {
				if hypothesis != "" && estimate != "" {
					return usagef("give --hypothesis or --estimate, not both")
				}
				only := cmp.Or(hypothesis, estimate)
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
				if t := r.Test(only); f.Changed("estimate") && (t == nil || !t.IsEstimation()) {
					return rules.Refuse("L12", "%q is not an estimation plan of this record", only).Try("git claimset list --type plan")
				}
				c.printView(report.Read(logs, r, only))
				return nil
			}
		},
	})
}
