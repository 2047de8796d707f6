package agentcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/studies"
)

// Merge is git claimset merge.
var Merge = &command.Verb{
	Name: "merge", Access: command.Writes, Without: []string{"supersedes", "allow-secrets"},
	Summary: "take agents' and contributors' logs into the main log",
	Help: `Fetches what other clones have pushed, and appends the logs' events to the main
log in order of time, under the IDs that they have. If any of them no longer
passes the rules there, nothing is written.

A log is merged once. An agent then writes to the main log; a contributor opens
another log.`,
	Args:    []command.Arg{{Name: "LOG", Help: "an agent's ID or a contributor's key; else every open log", Optional: true, Many: true}},
	Example: "git claimset merge\ngit claimset merge AC2 AC3",
	Declare: func(*command.Flags) command.Action { return mergeLogs },
}

func mergeLogs(c *command.Call) error {
	e, err := studies.Merge(c.Session(), command.Strings(c.IDs()))
	if err == nil {
		c.Print(e, func() { c.Linef("%s: %s", e.ID, e.Body().Gist()) })
	}
	return err
}
