package cli

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/notes"
	"claimset/refs"
)

func init() {
	register(&Verb{
		Name: "notes", Group: Upkeep, Order: 40, Changes: true,
		Summary: "rebuild the git notes that show what each commit was tested for",
		Help: `Runs and recorded verdicts are attached to the code commits that they used, under
refs/notes/claimset. The notes are derived from the record and are not pushed, so
rebuild them in a fresh clone or after a sync.`,
		Example: `git claimset notes`,
		Declare: func(*Flags) Action {
			return func(c *Call) error {
				if c.DryRun {
					return c.would("rebuild %s from the studies' records", notes.Ref)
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
	})
}

// attachNotes updates the notes of the commits that runs used. The record is
// safe by now, so a failure is only mentioned.
func (c *Call) attachNotes(runs ...*event.Event) {
	if c.DryRun {
		return
	}
	if err := notes.Attach(c.place, notes.Commits(runs...)...); err != nil {
		c.notesAreStale(err)
	}
}

// rebuildNotes is attachNotes for when any run may have a new ID or a new log.
func (c *Call) rebuildNotes() {
	if c.DryRun || c.place.Study == nil {
		return
	}
	if _, err := notes.Rebuild(refs.Where{Dir: ".", Tell: c.Tell}); err != nil {
		c.notesAreStale(err)
	}
}

func (c *Call) notesAreStale(err error) {
	c.Say(lab.Info, "the git notes were not updated; git claimset notes rebuilds them (%v)", err)
}
