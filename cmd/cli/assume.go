package cli

import "claimset/git-claimset/event"

func init() {
	register(&Verb{
		Name: "assume", Group: Recording, Order: 40, Access: Writes,
		Summary: "record an assumption, and how far it was checked",
		Help: `An assumption that is tested or sensitivity_analysed names its evidence. An
axiom is always untestable.`,
		Example: `git claimset assume "The timings are independent" --category statistical --check unchecked`,
		Args:    []Arg{{Name: "STATEMENT", Help: "what is taken as given"}},
		Declare: func(f *Flags) Action {
			var b event.Assumption
			Choice(f, &b.Category, "category", event.AssumptionCategories, "what sort of assumption it is")
			Choice(f, &b.Check, "check", event.AssumptionChecks, "how far it was checked")
			f.ID(&b.CheckEvidence, "check-evidence", "the `ID` of the run or result that checked it")
			f.Require("category", "check")
			return func(c *Call) error {
				b.Statement = c.Arg(0)
				return c.Append(&b)
			}
		},
	})
}
