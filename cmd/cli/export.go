package cli

import (
	"os"
	"path/filepath"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/export"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

func init() {
	register(&Verb{
		Name: "export", Group: Sharing, Order: 20, Access: Inspects, Changes: true,
		Summary: "draft a paper from the record, or check a completed one",
		Help: `Writes a draft claimset with a claim for every outcome, negative ones included,
and a CSV of all results. Then it lists what the draft still needs from you. The
record must verify, with every agent log merged and every verdict recorded.

With --check it writes nothing, and exits with 1 if a completed claimset drops a
claim or changes an outcome, a test or a count.`,
		Example: `git claimset export
git claimset export --paper sorting -o draft/sorting.claimset.json
git claimset export --check claimset/deltas/deltas.claimset.json`,
		Declare: func(f *Flags) Action {
			var e exporting
			var output, check string
			var force bool
			f.Text(&e.paper, "paper", "the `NAME` of the paper, if the study has several")
			f.StringVarP(&output, "output", "o", "", "write the draft to `FILE`, in place of PAPER.claimset.json in the study's folder")
			f.Switch(&force, "force", "replace the draft and its CSV if they exist")
			f.Text(&check, "check", "compare the completed claimset `FILE` with the record")
			f.Switch(&e.noFiles, "no-files", "pass over the files of runs and sources when verifying")
			return func(c *Call) error {
				switch {
				case !f.AnyGiven("check"):
					return e.write(c, output, force)
				case f.AnyGiven("output", "force"):
					return usagef("--check writes nothing, so it takes neither --output nor --force")
				}
				return e.check(c, check)
			}
		},
	})
}

// exporting holds the flags that export and tag share.
type exporting struct {
	paper   string
	noFiles bool
}

func (e exporting) options() export.Options {
	return export.Options{Paper: e.paper, Tool: "git claimset " + Version}
}

type exported struct {
	Output     string              `json:"output"`
	Files      []string            `json:"files"`
	Mapping    canon.Map[[]string] `json:"mapping"`
	Completion []export.Item       `json:"completion"`
	// Validation is the part of Completion that breaks a rule.
	Validation []export.Item `json:"validation"`
}

func (e exporting) write(c *Call, output string, force bool) error {
	o, dir := e.options(), ""
	if output != "" {
		if info, err := os.Stat(output); err == nil && info.IsDir() || os.IsPathSeparator(output[len(output)-1]) {
			return usagef("--output names a file, and %s is a folder", output).try("-o %s", filepath.Join(output, "PAPER"+export.Suffix))
		}
		dir, o.File = filepath.Dir(output), filepath.Base(output)
	}
	place, err := c.Open()
	if err != nil {
		return err
	}
	verified, err := place.Verify(refs.VerifyOptions{NoFiles: e.noFiles})
	if err != nil {
		return err
	}
	x, err := place.Export(verified, o)
	if err != nil {
		return err
	}
	paths, err := place.SaveExport(x, dir, force)
	if err != nil {
		return err
	}
	if c.DryRun {
		return c.would("write %s, with %s", fromHere(paths[0]), prose.Count(len(x.Draft.Claims), "claim"))
	}
	broken := slices.DeleteFunc(slices.Clone(x.Completion), func(item export.Item) bool { return item.Rule == "" })
	c.Print(exported{paths[0], paths[1:], x.Mapping, x.Completion, broken}, func() {
		c.Linef("Wrote %s: %s, %s", fromHere(paths[0]), prose.Count(len(x.Draft.Claims), "claim"), prose.Count(len(x.Draft.Definitions), "definition"))
		for _, path := range paths[1:] {
			c.Linef("Wrote %s", fromHere(path))
		}
		c.printLines([]string{"", "To complete it:"})
		for _, item := range x.Completion {
			c.Linef("  %s", item)
		}
	})
	return nil
}

// fromHere returns path from the working directory, if it lies below.
func fromHere(path string) string {
	here, _ := os.Getwd() // without one, the path stays as it is
	if rel, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}

// openStudyOf opens the lab that the call means, which is by default that of the
// study whose paper file is. A study that is not checked out is attached.
func (c *Call) openStudyOf(file string) (*refs.Place, error) {
	switch study, err := refs.StudyOfPaper(file); {
	case err != nil || c.Lab != "" || c.Study != "":
	case lab.Exists(filepath.Join(filepath.Dir(file), refs.LabDir)):
		c.Lab = filepath.Dir(file)
	default:
		c.Study = study
	}
	return c.Open()
}

// compare checks the content of a completed claimset against a fresh export.
func (e exporting) compare(place *refs.Place, file string, content []byte) (*export.Claimset, export.Comparison, error) {
	var none export.Comparison
	completed, err := export.Read(content)
	if err != nil {
		return nil, none, rules.Refuse(export.Rule, "%s is not a claimset: %v", file, err)
	}
	verified, err := place.Verify(refs.VerifyOptions{NoFiles: e.noFiles})
	if err != nil {
		return nil, none, err
	}
	if e.paper == "" && verified.OK {
		e.paper = completed.PaperIn(verified.Record, filepath.Base(file))
	}
	x, err := place.Export(verified, e.options())
	if err != nil {
		return nil, none, err
	}
	return completed, completed.Compare(&x.Draft), nil
}

func (e exporting) check(c *Call, file string) error {
	place, err := c.openStudyOf(file)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	_, result, err := e.compare(place, file, content)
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
	if !result.OK {
		return ExitCode(exitRefused)
	}
	return nil
}
