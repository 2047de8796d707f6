// Package readcmd declares the verbs that show what the record holds.
package readcmd

import (
	"slices"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
)

// List is git claimset list.
var List = &command.Verb{
	Name: "list", Access: command.Reads,
	Summary: "list events in order, one to a line",
	Help: `Each line gives the event's seq, ID, type, time and writer, and the start of its content.
From v0.23 on results are rows and not events, and only --type result lists them.`,
	Example: `git claimset list --type hypothesis
git claimset list --last 20`,
	Declare: func(f *command.Flags) command.Action {
		var only event.Type
		command.Choice(f, &only, "type", event.Types(), "list only events of this type")
		last := f.Int("last", 0, "list only the last `N`")
		return func(c *command.Call) error {
			if *last < 0 {
				return app.Usagef("--last cannot be negative")
			}
			_, r, err := c.Session().Load()
			if err != nil {
				return err
			}
			events := r.Events()
			if only == event.TypeResult {
				events = slices.DeleteFunc(r.EventsAndRows(), func(e *event.Event) bool { return e.Type != only })
			} else if only != "" {
				events = r.All(only)
			}
			if f.Changed("last") {
				events = events[max(len(events)-*last, 0):]
			}
			c.Print(events, func() { c.PrintLines(report.List(r, events)) })
			return nil
		}
	},
}
