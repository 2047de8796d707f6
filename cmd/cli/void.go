package cli

import "claimset/git-claimset/event"

func init() {
	register(&Verb{
		Name: "void", Group: Recording, Order: 45, Access: Writes,
		Summary: "set aside a plan whose runs were defective",
		Help: `A test gets one attempt, but a bug can spoil it. In that case, in this order:
record the defect with git claimset deviate, fix it, write the same plan again as
a new one, run that, and then void the first.

The repeat may change only the design, the setup, the choices and the code. The
void plan stays in the record, still needs its verdicts, and is still counted.

Only a person voids a plan. An agent asks, waits for the answer, and records it
with --on-behalf-of and the person's own --words.`,
		Example: `git claimset void PL1 --repeated-by PL2 --defect DV1 --why "The script read the wrong column"`,
		Args:    []Arg{{Name: "PLAN", Help: "the decided plan whose runs were defective"}},
		Declare: func(f *Flags) Action {
			b := event.Decision{Void: new(event.Void)}
			f.ID(&b.Void.RepeatedBy, "repeated-by", "the decided `PLAN` that repeats it")
			f.IDs(&b.Void.Defects, "defect", "the deviations that record the defect")
			f.Text(&b.Text, "why", "`TEXT` that explains the defect")
			f.ID(&b.OnBehalfOf, "on-behalf-of", "the `ACTOR` whose decision an agent is recording")
			quotedFlags(f, &b.Quoted)
			f.Require("repeated-by", "defect", "why")
			return func(c *Call) error {
				b.Void.Plan = event.ID(c.Arg(0))
				b.Affects = []event.ID{b.Void.Plan, b.Void.RepeatedBy}
				if err := c.Append(&b); err != nil || c.DryRun {
					return err
				}
				r, err := c.loadHolding(b.Void.Plan)
				if err != nil {
					return err
				}
				if t := r.Test(b.Void.Plan); t != nil { // unless a replay has renumbered it
					c.attachNotes(t.Runs...)
					c.warn(t.VoidWarnings())
				}
				return nil
			}
		},
	})
}
