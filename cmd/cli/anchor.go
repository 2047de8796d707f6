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
this pushes what waits. It also commits the papers in the study's folder.`,
		Example: `git claimset anchor`,
		Declare: func(*Flags) Action {
			return func(c *Call) error {
				place, err := c.Open()
				if err != nil {
					return err
				}
				if place.Study == nil {
					return rules.Refuse(rules.Anchor, "this lab is a plain folder, with no branch to push")
				}
				receipt, err := place.Study.Anchor()
				if err != nil {
					return err
				}
				push := receipt.Push()
				c.Print(receipt, func() {
					c.Linef("anchored seq %d at %s/%s %s", receipt.Seq, push.Remote, push.Branch, git.OID(push.Commit).Short())
				})
				return nil
			}
		},
	})
}
