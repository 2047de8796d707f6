package cli

import (
	"claimset/git-claimset/rules"
	"claimset/refs/git"
)

func init() {
	register(&Verb{
		Name: "anchor", Group: Sharing, Order: 10, Access: Keeps,
		Summary: "push the commits that wait",
		Help: `Every command pushes the study, and each push is an anchor. After work offline,
this pushes what waits. It also commits the papers in the study's folder.

With --rfc3161, a timestamp authority signs the head of the log now, and after
every plan from then on. That works in desk mode and in a plain folder too.`,
		Example: `git claimset anchor
git claimset anchor --rfc3161 https://tsa.example.org`,
		Declare: func(f *Flags) Action {
			var authority string
			f.Text(&authority, "rfc3161", "the `URL` of a timestamp authority, which is remembered")
			return func(c *Call) error {
				place, err := c.Open()
				if err != nil {
					return err
				}
				if !f.Changed("rfc3161") && !place.Keeper.Anchors() {
					if authority, err = place.Authority(); err != nil {
						return err
					}
				}
				if f.Changed("rfc3161") || authority != "" {
					return c.timestamp(place, authority)
				}
				if place.Study == nil {
					return rules.Refuse(rules.Anchor, "this lab is a plain folder, with no branch to push")
				}
				receipt, err := place.Study.Anchor()
				if err != nil {
					return err
				}
				place.TimestampPlans()
				push := receipt.Push()
				c.Print(receipt, func() {
					c.Linef("anchored seq %d at %s/%s %s", receipt.Seq, push.Remote, push.Branch, git.OID(push.Commit).Short())
				})
				return nil
			}
		},
	})
}
