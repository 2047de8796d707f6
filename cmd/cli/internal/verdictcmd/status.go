package verdictcmd

import (
	"maps"
	"slices"

	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/event"
)

// Status is git claimset status.
var Status = &command.Verb{
	Name: "status", Access: command.Writes,
	Summary: "change where a hypothesis stands",
	Help: `The outcomes supported, not_supported and inconclusive need --evidence. One that
reports a planned test names the --plan, and must be what the plan's rule gives;
git claimset verdict --record writes such a status for you.

To see where the hypotheses stand, use git claimset summary.`,
	Example: `git claimset status H1 abandoned --why "The data are no longer available"
git claimset status H1 supported --plan PL1 --evidence RS1 RS2 --why "The rule was met"`,
	Args: []command.Arg{
		{Name: "HYPOTHESIS", Help: "the ID of the hypothesis"},
		{Name: "TO", Help: "its new standing", Choices: command.Strings(event.Standings)},
	},
	Declare: func(f *command.Flags) command.Action {
		var b event.Status
		f.Text(&b.Rationale, "why", "the reason, as `TEXT` that is complete in itself")
		f.IDs(&b.Evidence, "evidence", "the runs, results, notes or sources that show it, or the hypotheses that it follows from")
		f.ID(&b.RevisedTo, "revised-to", "the `ID` of the hypothesis that replaces a revised one")
		f.ID(&b.Plan, "plan", "the `ID` of the decided plan whose test this reports")
		command.Choice(f, &b.Rule, "rule", slices.Sorted(maps.Keys(event.RuleOutcomes)), "which rule was met, if the plan's rules are text")
		f.Require("why")
		return func(c *command.Call) error {
			b.Target, b.To = event.ID(c.Arg(0)), event.Standing(c.Arg(1))
			return c.Append(&b)
		}
	},
}
