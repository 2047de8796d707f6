package studycmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/studies"
	"claimset/git-claimset/event"
	"claimset/refs"
)

// LabInit is git claimset lab init.
var LabInit = &command.Verb{
	Name: "lab init", Access: command.Keeps,
	Summary: "start a lab, in a folder or as a study",
	Help: `With --study it does what setup does for a new study. Otherwise it starts a lab
that is a plain folder, lab or the one that --lab names, which nothing commits.`,
	Example: `git claimset lab init --title "Does a larger cache help?" --lab notes/lab`,
	Declare: func(f *command.Flags) command.Action {
		var o refs.SetupOptions
		declareNewLab(f, &o)
		f.Require("title")
		return func(c *command.Call) error {
			if err := studies.Begin(c.Session(), o); err != nil {
				return err
			}
			if c.DryRun {
				return c.Would("start a lab at %s", app.ShortPath(c.Session().Place().Dir))
			}
			_, r, err := c.Session().Load()
			if err != nil {
				return err
			}
			c.Print(r.Get(event.InitID), func() {
				if s := c.Session().Place().Study; s != nil {
					c.Linef("%s %s (on branch %s)", event.InitID, app.ShortPath(c.Session().Place().Dir), s.Branch())
				} else {
					c.Linef("%s %s", event.InitID, app.ShortPath(c.Session().Place().Dir))
				}
			})
			return nil
		}
	},
}
