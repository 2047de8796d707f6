// Package synccmd declares the verbs that keep a clone in step with its remote, and repair it.
package synccmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/remote"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/refs"
)

// Sync is git claimset sync.
var Sync = &command.Verb{
	Name: "sync", Access: command.Keeps,
	Summary: "put work done offline on top of the remote's",
	Help: `Fetches the study and pushes what waits. If another clone has pushed meanwhile,
this clone's events are written again after those, and each ID that changes is
printed as OLD -> NEW. References, term marks and the folders of runs follow.

A run that another clone beat to its plan becomes exploratory, with a note. Any
other event that no longer passes the rules becomes a note that quotes it. The
commits as they were stay under refs/claimset/backup. Nothing is forced.
IDs in prose, commands and paths are not rewritten: sync warns of each, and adds a
note that says what they mean.

A remote that has lost pushed commits is refused, because that may be an attack.
If you know why, for example a restored backup, --restored pushes them again.`,
	Example: `git claimset sync`,
	Declare: func(f *command.Flags) command.Action {
		var r remote.SyncRequest
		f.Switch(&r.Restored, "restored", "put back the events that the remote has lost, with a note that says so")
		f.ID(&r.By, "by", "the `ACTOR` who writes that note")
		return func(c *command.Call) error {
			study, err := remote.OpenStudy(c.Session())
			if err != nil {
				return err
			}
			if c.DryRun && study.Anchors() {
				fork, err := study.Fork()
				if err != nil {
					return err
				}
				return c.Would("fetch %s, and push %s on top of it", study.Branch(), prose.Count(len(fork.Ours), "commit"))
			}
			// New IDs hold even if the push then fails, so they are always shown.
			replay, err := remote.Sync(c.Session(), r)
			if err == nil || !c.JSON && replay != nil && replay.Replayed > 0 {
				printReplay(c, replay)
			}
			return err
		}
	},
}

func printReplay(c *command.Call, r *refs.Replay) {
	c.Print(r, func() {
		for _, renaming := range r.Renamed {
			c.Linef("%s -> %s", renaming.Old, renaming.New)
		}
	})
	for _, remark := range r.Remarks {
		c.Say(lab.Warning, "%s", remark)
	}
	switch {
	case r.Replayed > 0:
		c.Say(lab.Info, "put %s on top of %d from the remote; the old ones are kept as %s", prose.Count(r.Replayed, "commit"), r.Received, r.Backup)
	case r.Received > 0:
		c.Say(lab.Info, "took in %s from the remote", prose.Count(r.Received, "commit"))
	default:
		c.Say(lab.Info, "the remote has nothing new")
	}
}
