package readcmd

import (
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/cli/internal/explorecmd"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

// Show is git claimset show.
var Show = &command.Verb{
	Name: "show", Access: command.Reads,
	Summary: "show one event, with its corrections resolved",
	Help: `Prints the latest version of the event as JSON, with the IDs of all its versions.
A revision label, such as PL1.R1, shows exactly that version.

At a terminal, a run is shown with its parameters and results, and a plan with all
that you need in order to approve it. A cell of a sweep, such as RN3/2, is no event.
It is shown as text even in a pipe, and --json gives an array of one row, as runs does.

With --diff it prints what each correction changed: [-removed-] and {+added+}.`,
	Example: `git claimset show H1
git claimset show PL1 --diff`,
	Args: []command.Arg{{Name: "ID", Help: "any version of the event"}},
	Declare: func(f *command.Flags) command.Action {
		var diff bool
		f.Switch(&diff, "diff", "show what each correction changed")
		return func(c *command.Call) error {
			id := event.ID(c.Arg(0))
			if strings.Contains(c.Arg(0), "/") { // a cell is no event
				return explorecmd.ShowRun(c, c.Arg(0))
			}
			r, err := c.Session().LoadEvent(id)
			switch {
			case err != nil:
				return err
			case diff:
				c.PrintView(report.HistoryOf(r, id))
			case event.As[event.Run](r.Get(id)) != nil && !c.JSON && command.Terminal(c.Stdout) != nil:
				return explorecmd.ShowRun(c, string(id))
			case event.As[event.Plan](r.Latest(id)) != nil && !c.JSON && command.Terminal(c.Stdout) != nil:
				return showPlan(c, r, id)
			case c.Session().NamedExactly(id):
				c.PrintJSON(report.ShowExactly(r, id))
			default:
				c.PrintJSON(report.Show(r, id))
				for _, m := range r.Moved(r.Latest(id)) {
					c.Say(lab.Info, "%s has moved, and is now %s", m.From, m.To)
				}
			}
			sayRelayed(c, r, r.Latest(id))
			return nil
		}
	},
}

func showPlan(c *command.Call, r *record.Record, id event.ID) error {
	logs, _, err := c.Session().Load()
	if err != nil {
		return err
	}
	version := r.Latest(id)
	if c.Session().NamedExactly(id) {
		version = r.Get(id)
	}
	c.PrintLines(report.PlanLines(r, version, c.Session().Concerns(logs, r)))
	return nil
}

// sayRelayed points out that e is a relayed approval, or has one.
func sayRelayed(c *command.Call, r *record.Record, e *event.Event) {
	target := e.ID
	if approval := event.As[event.Approval](e); approval != nil {
		target = approval.Target
	}
	for _, a := range r.ApprovalsOf(target) {
		if a.Relayed && (a.ID == e.ID || target == e.ID) {
			c.Say(lab.Info, "%s", a)
		}
	}
}
