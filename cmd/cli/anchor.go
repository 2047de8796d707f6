package cli

import (
	"claimset/git-claimset/lab"
	"claimset/refs"
	"claimset/refs/git"
)

func init() {
	register(&Verb{
		Name: "anchor", Group: Sharing, Order: 10, Access: Keeps,
		Summary: "push the commits that wait",
		Help: `Every command pushes the study, and each push is an anchor. After work offline,
this pushes what waits. It also commits the papers in the study's folder.

A lab that has no study branch is anchored by pushing its logs to a branch of
their own. --git turns that on, and the choice is kept in the lab's config.json.

With --rfc3161, a timestamp authority signs the head of the log now, and after
every plan from then on. That works in desk mode and in a plain folder too.`,
		Example: `git claimset anchor
git claimset anchor --lab notes/lab --git --every event
git claimset anchor --rfc3161 https://tsa.example.org`,
		Declare: func(f *Flags) Action {
			var useGit bool
			var branch lab.AnchorConfig
			f.Switch(&useGit, "git", "from now on, anchor a lab that has no study branch on an anchor branch")
			f.Text(&branch.Remote, "remote", "the `REMOTE` of the anchor branch; by default origin, or the only one")
			f.Text(&branch.Branch, "branch", "the `NAME` of the anchor branch; by default claimset-lab/STUDY")
			Choice(f, &branch.Every, "every", []string{refs.EveryPlan, refs.EveryEvent}, "what is pushed to the anchor branch at once; by default a plan")
			var authority string
			f.Text(&authority, "rfc3161", "the `URL` of a timestamp authority, which is remembered")
			return func(c *Call) error {
				place, err := c.Open()
				if err != nil {
					return err
				}
				if useGit && place.Study == nil || branch != (lab.AnchorConfig{}) {
					if err := place.UseAnchorBranch(branch); err != nil {
						return err
					}
				}
				if !f.Changed("rfc3161") && !place.Keeper.Anchors() {
					if authority, err = place.Authority(); err != nil {
						return err
					}
				}
				if f.Changed("rfc3161") || authority != "" {
					return c.timestamp(place, authority)
				}
				if c.DryRun && place.Keeper.Anchors() {
					return c.would("commit and push what waits in %s", shownPath(place.Dir))
				}
				receipt, err := place.Anchor()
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
