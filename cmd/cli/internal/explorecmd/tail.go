package explorecmd

import (
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/explore"
)

// Tail is git claimset tail.
var Tail = &command.Verb{
	Name: "tail", Access: command.Inspects,
	Summary: "follow what a run in progress prints",
	Help: `Prints the last lines of the run's standard output and error, and goes on until the
run ends. Ctrl-C stops only the following. With no run in progress in this checkout,
it prints the end of the latest recorded one. Under --json it does not follow.`,
	Example: `git claimset tail
git claimset tail RN4 --lines 50`,
	Args: []command.Arg{{Name: "RUN", Help: "a recorded run, or the name of one in progress", Optional: true}},
	Declare: func(f *command.Flags) command.Action {
		lines := f.IntP("lines", "n", 10, "begin with the last `N` lines of each stream")
		return func(c *command.Call) error {
			if *lines < 0 {
				return app.Usagef("--lines cannot be negative")
			}
			t := explore.Tail{Run: c.Arg(0), Lines: *lines, Follow: true, Stdout: c.Stdout, Stderr: c.Stderr}
			if !c.JSON {
				return t.Print(c.Session())
			}
			var stdout, stderr strings.Builder
			t.Follow, t.Stdout, t.Stderr = false, &stdout, &stderr
			if err := t.Print(c.Session()); err != nil {
				return err
			}
			c.PrintJSON(struct {
				Stdout string `json:"stdout"`
				Stderr string `json:"stderr"`
			}{stdout.String(), stderr.String()})
			return nil
		}
	},
}
