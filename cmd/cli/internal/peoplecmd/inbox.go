package peoplecmd

import (
	"time"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/inbox"
)

// Inbox is git claimset inbox.
var Inbox = &command.Verb{
	Name: "inbox", Access: command.Reads,
	Summary: "show what waits for you in every study, and what is new",
	Help: `Fetches, and lists first what waits for you, each with its command: plans to approve,
approvals that were relayed in your name, and objections to your own work. Then it
lists new verdicts, serious concerns, deviations, failed tests and changes of keys.

New means the last week, or everything since your last event in the study if that
was earlier. It works before you have registered, and records nothing.`,
	Example: `git claimset inbox
git claimset inbox --since 2w`,
	Declare: func(f *command.Flags) command.Action {
		var when string
		f.Text(&when, "since", "count as new what happened since `WHEN`: a date, yesterday, or a span such as 3d or 2w")
		return func(c *command.Call) (err error) {
			var since time.Time
			if c.Flags.Changed("since") {
				if since, err = inbox.ParseSince(when, time.Now()); err != nil {
					return err
				}
			}
			return c.Show(inbox.Gather(c.Session(), since))
		}
	},
}
