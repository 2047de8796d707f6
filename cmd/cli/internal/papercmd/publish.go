package papercmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/papers"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/publish"
)

// Publish is git claimset publish.
var Publish = &command.Verb{
	Name: "publish", Access: command.Inspects, Changes: true,
	Summary: "write a copy of the record for readers, withholding what you must",
	Help: `The copy has the logs, their receipts, the outputs of runs and the public sources,
and no private file. It verifies on its own: git claimset verify --lab DIR.

A withheld event keeps its header, and a withheld file its hash. Withholding a run
or a source withholds its files; withholding a result or a coding withholds the
file that holds it. The record itself is not changed.`,
	Example: `git claimset publish -o ../published
git claimset publish --withhold RN7 --reason personal_data --comment "Names of patients" -o ../published`,
	Declare: func(f *command.Flags) command.Action {
		var r publish.Request
		var dir string
		f.StringVarP(&dir, "output", "o", "", "the new or empty `DIR` to write the copy to")
		f.IDs(&r.Events, "withhold", "the events whose bodies are left out")
		f.Each(&r.Files, "withhold-file", "leave out the output at this `PATH`, such as runs/RN1/raw.csv")
		command.Choice(f, &r.Reason, "reason", event.WithholdingReasons, "why they are withheld")
		f.Text(&r.Comment, "comment", "`TEXT` for readers, in place of each withheld thing")
		f.Require("output")
		return func(c *command.Call) error {
			if withholds := len(r.Events)+len(r.Files) > 0; withholds != (r.Reason != "") || !withholds && r.Comment != "" {
				return app.Usagef("--withhold and --withhold-file need a --reason, and --reason and --comment need one of them")
			}
			return writeCopy(c, r, dir)
		}
	},
}

func writeCopy(c *command.Call, r publish.Request, dir string) error {
	published, err := papers.Publish(c.Session(), r, dir)
	if err != nil {
		return err
	}
	withheld := eventsAndFiles(len(published.WithheldEvents), len(published.WithheldFiles))
	if c.DryRun {
		return c.Would("write %s, withholding %s", dir, withheld)
	}
	c.Print(published, func() {
		c.Linef("Wrote %s: %s; withheld %s", dir, eventsAndFiles(published.Events, published.Files), withheld)
	})
	return nil
}

func eventsAndFiles(events, files int) string {
	return prose.Count(events, "event") + " and " + prose.Count(files, "file")
}
