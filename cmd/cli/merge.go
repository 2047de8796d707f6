package cli

import (
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

func init() {
	register(&Verb{
		Name: "merge", Group: Agents, Order: 60, Access: Writes, Without: []string{"supersedes", "allow-secrets"},
		Summary: "take agents' and contributors' logs into the main log",
		Help: `Fetches what other clones have pushed, and appends the logs' events to the main
log in order of time, under the IDs that they have. If any of them no longer
passes the rules there, nothing is written.

A log is merged once. An agent then writes to the main log; a contributor opens
another log.`,
		Args:    []Arg{{Name: "LOG", Help: "an agent's ID or a contributor's key; else every open log", Optional: true, Many: true}},
		Example: "git claimset merge\ngit claimset merge AC2 AC3",
		Declare: func(*Flags) Action { return mergeLogs },
	})
}

func mergeLogs(c *Call) error {
	change, err := c.writeOnLatest(func(tx *lab.Tx, d lab.Draft) error {
		merge, err := tx.Merge(d, strings.Fields(strings.ReplaceAll(strings.Join(c.Args, " "), ",", " ")))
		if err != nil {
			return err
		}
		return c.refuseMergeInMidTest(event.As[event.Merge](merge))
	})
	if err != nil {
		return err
	}
	c.rebuildNotes()
	e := change.Events[0]
	c.Print(e, func() { c.Linef("%s: %s", e.ID, e.Body().Gist()) })
	return nil
}

// refuseMergeInMidTest keeps a log open while a test is under way in it: merged,
// it could never hold that run.
func (c *Call) refuseMergeInMidTest(merge *event.Merge) error {
	open, err := c.place.Keeper.Attempts()
	for _, a := range open {
		if slices.Contains(record.MergedLogs(merge), a.Plan.Log()) {
			return rules.Refuse("L10", "nothing was merged, because the run that %s began under %s is not recorded yet", a.By, a.Plan).
				Try("merge when it has ended, or name only the other agents; if it was lost, git claimset doctor closes it")
		}
	}
	return err
}
