package cli

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

func init() {
	register(&Verb{
		Name: "show", Group: Reading, Order: 30, Access: Reads,
		Summary: "show one event, with its corrections resolved",
		Help: `Prints the latest version of the event as JSON, with the IDs of all its versions.
A revision label, such as PL1.R1, shows exactly that version.

With --diff it prints what each correction changed: [-removed-] and {+added+}.`,
		Example: `git claimset show H1
git claimset show PL1 --diff`,
		Args: []Arg{{Name: "ID", Help: "any version of the event"}},
		Declare: func(f *Flags) Action {
			var diff bool
			f.Switch(&diff, "diff", "show what each correction changed")
			return func(c *Call) error {
				id := event.ID(c.Arg(0))
				r, err := c.loadEvent(id)
				switch {
				case err != nil:
					return err
				case diff:
					c.printView(report.HistoryOf(r, id))
				case c.namedExactly(id):
					c.PrintJSON(report.ShowExactly(r, id))
				default:
					c.PrintJSON(report.Show(r, id))
					for _, m := range r.Moved(r.Latest(id)) {
						c.Say(lab.Info, "%s has moved, and is now %s", m.From, m.To)
					}
				}
				c.sayRelayed(r, r.Latest(id))
				return nil
			}
		},
	})
}

// sayRelayed points out that e is a relayed approval, or has one.
func (c *Call) sayRelayed(r *record.Record, e *event.Event) {
	target := e.ID
	if approval := event.As[event.Approval](e); approval != nil {
		target = approval.Target
	}
	for _, a := range report.ApprovalsOf(r, target) {
		if a.Relayed && (a.ID == e.ID || target == e.ID) {
			c.Say(lab.Info, "%s", a)
		}
	}
}
