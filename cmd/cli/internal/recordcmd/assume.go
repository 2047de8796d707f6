package recordcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/event"
)

// Assume is git claimset assume.
var Assume = &command.Verb{
	Name: "assume", Access: command.Writes,
	Summary: "record an assumption, and how far it was checked",
	Help: `An assumption that is tested or sensitivity_analysed names its evidence. An
axiom is always untestable.`,
	Example: `git claimset assume "The timings are independent" --category statistical --check unchecked`,
	Args:    []command.Arg{{Name: "STATEMENT", Help: "what is taken as given"}},
	Declare: func(f *command.Flags) command.Action {
		var b event.Assumption
		command.Choice(f, &b.Category, "category", event.AssumptionCategories, "what sort of assumption it is")
		command.Choice(f, &b.Check, "check", event.AssumptionChecks, "how far it was checked")
		f.ID(&b.CheckEvidence, "check-evidence", "the `ID` of the run or result that checked it")
		f.Require("category", "check")
		return func(c *command.Call) error {
			b.Statement = c.Arg(0)
			return c.Append(&b)
		}
	},
}
