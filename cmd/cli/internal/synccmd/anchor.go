package synccmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/remote"
	"claimset/refs"
	"claimset/refs/git"
)

// Anchor is git claimset anchor.
var Anchor = &command.Verb{
	Name: "anchor", Access: command.Keeps,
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
	Declare: func(f *command.Flags) command.Action {
		var r remote.AnchorRequest
		f.Switch(&r.UseGit, "git", "from now on, anchor a lab that has no study branch on an anchor branch")
		f.Text(&r.Branch.Remote, "remote", "the `REMOTE` of the anchor branch; by default origin, or the only one")
		f.Text(&r.Branch.Branch, "branch", "the `NAME` of the anchor branch; by default claimset-lab/STUDY")
		command.Choice(f, &r.Branch.Every, "every", []string{refs.EveryPlan, refs.EveryEvent}, "what is pushed to the anchor branch at once; by default a plan")
		authority := f.String("rfc3161", "", "the `URL` of a timestamp authority, which is remembered")
		return func(c *command.Call) error {
			if f.Changed("rfc3161") {
				r.Authority = authority
			}
			return anchor(c, r)
		}
	},
}

func anchor(c *command.Call, r remote.AnchorRequest) error {
	done, err := remote.Anchor(c.Session(), r)
	switch receipt := done.Receipt; {
	case err != nil:
		return err
	case c.DryRun && done.Authority != "":
		return c.Would("ask %s for a timestamp", done.Authority)
	case c.DryRun:
		return c.Would("commit and push what waits in %s", app.ShortPath(c.Session().Place().Dir))
	case done.Authority != "":
		c.Print(receipt, func() { c.Linef("timestamped seq %d at %s by %s", receipt.Seq, receipt.At, done.Authority) })
	default:
		push := receipt.Push()
		c.Print(receipt, func() {
			c.Linef("anchored seq %d at %s/%s %s", receipt.Seq, push.Remote, push.Branch, git.OID(push.Commit).Short())
		})
	}
	return nil
}
