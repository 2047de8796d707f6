package cli

import (
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
)

func init() {
	register(&Verb{
		Name: "start", Group: Agents, Order: 50, Access: Writes, Without: []string{"supersedes", "allow-secrets"},
		Summary: "give an actor a log of its own, for work in parallel",
		Help: `From now until its log is merged, the actor's events go to lab/agents/ACTOR.jsonl,
and their IDs begin with the actor's, as in AC2.H1. Such IDs never collide, so
agents in separate clones push without a manual step, also after work offline.

The actor sees its own log, and the main log as it is at its first event.`,
		Example: `git claimset start --by AC2`,
		Declare: func(*Flags) Action { return startLog },
	})
}

func startLog(c *Call) error {
	var name string
	_, err := c.writeOnLatest(func(tx *lab.Tx, d lab.Draft) (err error) {
		name, err = tx.Start(d.By)
		tx.Subject = "claimset lab: start the log of " + name
		return err
	})
	if err != nil {
		return err
	}
	started := struct {
		Actor string `json:"actor"`
		Log   string `json:"log"`
	}{name, record.LogPath(name)}
	c.Print(started, func() { c.Linef("%s writes to %s", started.Actor, started.Log) })
	return nil
}
