package cli

import (
	"path/filepath"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/publish"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

func init() {
	register(&Verb{
		Name: "publish", Group: Sharing, Order: 50, Access: Inspects, Changes: true,
		Summary: "write a copy of the record for readers, withholding what you must",
		Help: `The copy has the logs, their receipts, the outputs of runs and the public sources,
and no private file. It verifies on its own: git claimset verify --lab DIR.

A withheld event keeps its header, and a withheld file its hash. Withholding a run
or a source withholds its files; withholding a result or a coding withholds the
file that holds it. The record itself is not changed.`,
		Example: `git claimset publish -o ../published
git claimset publish --withhold RN7 --reason personal_data --comment "Names of patients" -o ../published`,
		Declare: func(f *Flags) Action {
			var r publish.Request
			var dir string
			f.StringVarP(&dir, "output", "o", "", "the new or empty `DIR` to write the copy to")
			f.IDs(&r.Events, "withhold", "the events whose bodies are left out")
			f.Each(&r.Files, "withhold-file", "leave out the output at this `PATH`, such as runs/RN1/raw.csv")
			Choice(f, &r.Reason, "reason", event.WithholdingReasons, "why they are withheld")
			f.Text(&r.Comment, "comment", "`TEXT` for readers, in place of each withheld thing")
			f.Require("output")
			return func(c *Call) error {
				if withholds := len(r.Events)+len(r.Files) > 0; withholds != (r.Reason != "") || !withholds && r.Comment != "" {
					return usagef("--withhold and --withhold-file need a --reason, and --reason and --comment need one of them")
				}
				return c.publish(r, dir)
			}
		},
	})
}

func (c *Call) publish(r publish.Request, dir string) error {
	place, err := c.Open()
	if err != nil {
		return err
	}
	if place.Holds(dir) {
		return rules.Refuse(rules.Layout, "%s is inside the record, and the copy must be apart from it", dir).Try("name a folder elsewhere")
	}
	report, err := place.Verify(refs.VerifyOptions{})
	if err != nil {
		return err
	}
	if !report.OK {
		return rules.Refuse(report.Errors[0].Rule, "the record does not verify: %s", report.Errors[0].Message).Try("git claimset verify")
	}
	for i, file := range r.Files {
		r.Files[i] = outputPath(place, file)
	}
	published, err := publish.Prepare(place.FS(), report.Logs, r)
	if err != nil {
		return err
	}
	if c.DryRun {
		if err := publish.CheckVacant(dir); err != nil {
			return err
		}
		return c.would("write %s, withholding %s", dir, eventsAndFiles(len(published.WithheldEvents), len(published.WithheldFiles)))
	}
	if err := published.Write(dir); err != nil {
		return err
	}
	if r.Reason != "" && place.Study != nil {
		published.Warnings = append([]string{"what is withheld remains in the history of " + place.Study.Branch() + ", for everyone who can read its remote: share the copy, not the repository"}, published.Warnings...)
	}
	for _, warning := range prose.Abridge(published.Warnings) {
		c.Say(lab.Warning, "%s", warning)
	}
	for _, file := range prose.Abridge(published.LeftOut) {
		c.Say(lab.Info, "left out, with its hash kept: %s", file)
	}
	c.Print(published, func() {
		c.Linef("Wrote %s: %s; withheld %s", dir, eventsAndFiles(published.Events, published.Files), eventsAndFiles(len(published.WithheldEvents), len(published.WithheldFiles)))
	})
	return nil
}

// outputPath reads a path from the working directory, the lab or its runs.
func outputPath(place *refs.Place, typed string) string {
	if file, inLab := refs.Within(place.Dir, typed); inLab {
		return file
	}
	return record.RunsDir + "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Clean(typed)), record.RunsDir+"/")
}

func eventsAndFiles(events, files int) string {
	return prose.Count(events, "event") + " and " + prose.Count(files, "file")
}
