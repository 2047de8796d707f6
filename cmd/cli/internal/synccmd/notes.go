package synccmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/git-claimset/prose"
	"claimset/notes"
	"claimset/refs"
)

// Notes is git claimset notes.
var Notes = &command.Verb{
	Name: "notes", Changes: true,
	Summary: "rebuild the git notes that show what each commit was tested for",
	Help: `Runs and recorded verdicts are attached to the code commits that they used, under
refs/notes/claimset. The notes are derived from the record and are not pushed, so
rebuild them in a fresh clone or after a sync.`,
	Example: `git claimset notes`,
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			if c.DryRun {
				return c.Would("rebuild %s from the studies' records", notes.Ref)
			}
			noted, err := notes.Rebuild(refs.Where{Dir: ".", Tell: c.Tell})
			if err != nil {
				return err
			}
			c.Print(struct {
				Ref     string `json:"ref"`
				Commits int    `json:"commits"`
			}{notes.Ref, noted}, func() {
				c.Linef("notes on %s; read them with git log --notes=claimset", prose.Count(noted, "commit"))
			})
			return nil
		}
	},
}
