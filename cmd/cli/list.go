package cli

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
)

func init() {
	register(&Verb{
		Name: "list", Group: Reading, Order: 20, Access: Reads,
		Summary: "list events in order, one to a line",
		Help: `Each line gives the event's seq, ID, type, time and writer, and the start of its content.
From v0.23 on results are rows and not events, and only --type result lists them.`,
		Example: `git claimset list --type hypothesis
git claimset list --last 20`,
		Declare: func(f *Flags) Action {
			var only event.Type
			Choice(f, &only, "type", event.Types(), "list only events of this type")
			last := f.Int("last", 0, "list only the last `N`")
			return func(c *Call) error {
				if *last < 0 {
					return usagef("--last cannot be negative")
				}
				_, r, err := c.Load()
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
				c.Print(events, func() { c.printLines(report.List(r, events)) })
				return nil
			}
		},
	})
}
