package agentcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/studies"
	"claimset/git-claimset/record"
)

// Start is git claimset start.
var Start = &command.Verb{
	Name: "start", Access: command.Writes, Without: []string{"supersedes", "allow-secrets"},
	Summary: "give an actor a log of its own, for work in parallel",
	Help: `From now until its log is merged, the actor's events go to lab/agents/ACTOR.jsonl,
and their IDs begin with the actor's, as in AC2.H1. Such IDs never collide, so
agents in separate clones push without a manual step, also after work offline.

The actor sees its own log, and the main log as it is at its first event.`,
	Example: `git claimset start --by AC2`,
	Declare: func(*command.Flags) command.Action { return startLog },
}

func startLog(c *command.Call) error {
	name, err := studies.StartLog(c.Session())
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
