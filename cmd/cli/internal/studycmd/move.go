package studycmd

import (
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/studies"
	"claimset/git-claimset/event"
	"claimset/refs"
)

// Move is git claimset move.
var Move = &command.Verb{
	Name: "move", Access: command.Writes, Without: []string{"supersedes"},
	Summary: "move a lab that has no study branch, and record where it went",
	Help: `Moves the lab's folder, by default to claimset/NAME/lab, from where setup --adopt
gives it a branch. Here --study is the name that the lab is to have. Paths in
earlier events stay as they were written, and are read through the relocation.`,
	Example: `git claimset move --study cache-size --also bench=claimset/cache-size/code
git claimset move --lab notes/lab --to archive/lab`,
	Declare: func(f *command.Flags) command.Action {
		var o refs.MoveOptions
		var also []string
		f.Text(&o.To, "to", "the `DIR` that the lab's folder becomes")
		f.Each(&also, "also", "move a file or folder that the record names as well, as `OLD=NEW`")
		return func(c *command.Call) error {
			for _, pair := range also {
				from, to, _ := strings.Cut(pair, "=")
				if from == "" || to == "" {
					return app.Usagef("--also takes OLD=NEW, not %q", pair)
				}
				o.Also = append(o.Also, event.Move{From: from, To: to})
			}
			return c.Wrote(studies.Move(c.Session(), o))
		}
	},
}
