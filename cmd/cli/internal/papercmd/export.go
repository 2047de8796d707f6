// Package papercmd declares the verbs that turn a record into a paper or a copy for readers.
package papercmd

import (
	"slices"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/papers"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/export"
	"claimset/git-claimset/prose"
)

// Export is git claimset export.
var Export = &command.Verb{
	Name: "export", Access: command.Inspects, Changes: true,
	Summary: "draft a paper from the record, or check a completed one",
	Help: `Writes a draft claimset with a claim for every outcome, negative ones included,
and a CSV of all results. Then it lists what the draft still needs from you. The
record must verify, with every agent log merged and every verdict recorded. Files in
the study's folder are committed and pushed; -o can name a place outside it.

With --check it writes nothing, and exits with 1 if a completed claimset drops a
claim or changes an outcome, a test or a count.`,
	Example: `git claimset export
git claimset export --paper sorting -o draft/sorting.claimset.json
git claimset export --check claimset/deltas/deltas.claimset.json`,
	Declare: func(f *command.Flags) command.Action {
		var o papers.Options
		var output, check string
		var force bool
		f.Text(&o.Paper, "paper", "the `NAME` of the paper, if the study has several")
		f.StringVarP(&output, "output", "o", "", "write the draft to `FILE`, in place of PAPER.claimset.json in the study's folder")
		command.Choice(f, &o.Version, "claimset-version", []string{export.SchemaVersion, export.LaterVersion}, "the `VERSION` of the claimset format; by default the older, unless it would lose something")
		f.Switch(&force, "force", "replace the draft and its CSV if they exist")
		f.Text(&check, "check", "compare the completed claimset `FILE` with the record")
		command.NoFilesFlag(f, &o.NoFiles)
		return func(c *command.Call) error {
			switch {
			case !f.AnyGiven("check"):
				return writeDraft(c, o, output, force)
			case f.AnyGiven("output", "force"):
				return app.Usagef("--check writes nothing, so it takes neither --output nor --force")
			case o.Version != "":
				return app.Usagef("--check judges a file by the version that it declares").Try("leave out --claimset-version")
			}
			return checkDraft(c, o, check)
		}
	},
}

type exported struct {
	Output     string              `json:"output"`
	Files      []string            `json:"files"`
	Mapping    canon.Map[[]string] `json:"mapping"`
	Completion []export.Item       `json:"completion"`
	// Validation is the part of Completion that breaks a rule.
	Validation []export.Item `json:"validation"`
}

func writeDraft(c *command.Call, o papers.Options, output string, force bool) error {
	x, paths, err := papers.Export(c.Session(), o, output, force)
	if err != nil {
		return err
	}
	if c.DryRun {
		return c.Would("write %s, with %s", app.ShortPath(paths[0]), prose.Count(len(x.Draft.Claims), "claim"))
	}
	broken := slices.DeleteFunc(slices.Clone(x.Completion), func(item export.Item) bool { return item.Rule == "" })
	c.Print(exported{paths[0], paths[1:], x.Mapping, x.Completion, broken}, func() {
		c.Linef("Wrote %s: %s, %s", app.ShortPath(paths[0]), prose.Count(len(x.Draft.Claims), "claim"), prose.Count(len(x.Draft.Definitions), "definition"))
		for _, path := range paths[1:] {
			c.Linef("Wrote %s", app.ShortPath(path))
		}
		c.PrintLines(export.Checklist(x.Completion))
	})
	return nil
}

func checkDraft(c *command.Call, o papers.Options, file string) error {
	result, err := papers.Check(c.Session(), o, file)
	if err != nil {
		return err
	}
	c.Print(result, func() {
		for _, item := range result.Differences {
			c.Linef("DIFFERS %s", item)
		}
		for _, item := range result.Notes {
			c.Linef("note: %s", item)
		}
		if result.OK {
			c.Linef("OK: %s matches the record in %s", file, prose.Count(result.Claims, "claim"))
		} else {
			c.Linef("FAILED: %s has %s from the record", file, prose.Count(len(result.Differences), "difference"))
		}
	})
	return command.FailUnless(result.OK)
}
