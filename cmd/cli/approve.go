package cli

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
)

func init() {
	register(&Verb{
		Name: "approve", Group: Recording, Order: 50, Access: Writes,
		Summary: "record a person's approval of a plan",
		Help: `A plan written with --requires-approval runs only once it is approved, and needs
a new approval after each correction. Any other event can be approved too.

Only a person approves. An agent asks, waits for the answer, and records it with
--on-behalf-of and the person's own --words.`,
		Example: `git claimset approve PL1 --comment "The threshold is sensible"
git claimset approve PL1 --by AC2 --on-behalf-of AC1 --words "Yes, run PL1."`,
		Args: []Arg{{Name: "TARGET", Help: "the ID of the plan or other event"}},
		Declare: func(f *Flags) Action {
			var b event.Approval
			f.Text(&b.Comment, "comment", "`TEXT` that goes with the approval")
			f.ID(&b.OnBehalfOf, "on-behalf-of", "the `ACTOR` whose approval an agent is recording")
			quotedFlags(f, &b.Quoted)
			return func(c *Call) error {
				b.Target = event.ID(c.Arg(0))
				if err := c.refuseOldRevision(b.Target); err != nil {
					return err
				}
				return c.Append(&b)
			}
		},
	})
}

// refuseOldRevision refuses the label of a plan's earlier version. The rules
// cannot: PL1.R1 reaches them as PL1, which stands for the latest.
func (c *Call) refuseOldRevision(id event.ID) error {
	if id.Type() != event.TypePlan || !c.namedExactly(id) {
		return nil
	}
	r, err := c.loadHolding(id)
	if err != nil || r.Latest(id).ID == id {
		return err
	}
	latest := r.Revision(r.Latest(id).ID)
	return rules.Refuse("L23", "%s has been corrected, and an approval applies to the latest version, %s", r.Revision(id), latest).Try("git claimset show %s", latest)
}
