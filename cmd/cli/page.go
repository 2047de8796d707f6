package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"claimset/git-claimset/graph"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/page"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

func init() {
	register(&Verb{
		Name: "page", Group: Sharing, Order: 45, Access: Inspects, Changes: true,
		Summary: "write the study as one HTML page for a supervisor or a reviewer",
		Help: `The page opens with each question's answer and whether the record verifies. Then come
the planned tests, the evidence graph, the runs with their results and figures, and
the corrections. It holds no script, makes no network request, and leaves out private
sources and withheld bodies.

A record that does not verify gets a page too, which says so at the top.`,
		Example: `git claimset page
git claimset page --lab ../published -o ../report.html`,
		Declare: func(f *Flags) Action {
			var file string
			var o refs.VerifyOptions
			f.StringVarP(&file, "output", "o", "", "the `FILE` to write, or - for standard output; else STUDY.html")
			f.Switch(&o.NoFiles, "no-files", "verify only the log, not the files of runs and sources, and show no figures")
			return func(c *Call) error {
				if file == "-" && c.JSON {
					return usagef("standard output can hold the page or the JSON, not both")
				}
				return c.writePage(file, o)
			}
		},
	})
}

func (c *Call) writePage(file string, o refs.VerifyOptions) error {
	place, err := c.Open()
	if err != nil {
		return err
	}
	named := file != ""
	file = cmp.Or(file, cmp.Or(place.Name, "study")+".html")
	if file != "-" && place.Holds(file) {
		return rules.Refuse(rules.Layout, "%s is inside the record, and the page must be apart from it", file).Try("name a file elsewhere with -o")
	}
	if old, err := os.ReadFile(file); !named && err == nil && !page.Is(old) {
		return rules.Refuse(rules.Layout, "%s exists, and is not the page of a study", file).Try("name the file with -o")
	}
	study := page.Study{}
	if study.Verified, err = place.Verify(o); err != nil {
		return err
	}
	if study.Verified.Unreadable() {
		return study.Verified.Errors[0]
	}
	if study.Code, study.Attempts, err = c.surroundings(); err != nil {
		return err
	}
	study.Graph = graph.New(study.Verified.Record, nil)
	if !o.NoFiles {
		study.Files, study.Graph = place.FS(), place.Graph(study.Verified.Record)
	}
	html, err := page.Render(study)
	if err != nil {
		return err
	}
	if !study.Verified.OK {
		c.Say(lab.Warning, "the record does not verify, and the page says so; git claimset verify gives the errors")
	}
	if file == "-" {
		c.print(string(html))
		return nil
	}
	if c.DryRun {
		return c.would("write %s, of %d bytes", file, len(html))
	}
	if err := os.WriteFile(file, html, 0o666); err != nil {
		return fmt.Errorf("the page cannot be written: %w", err)
	}
	if _, dirty, err := place.Code.State(); err == nil && slices.Contains(dirty, filepath.ToSlash(file)) {
		c.Say(lab.Info, "ignore %s in git or move it: while it is uncommitted, the next test is flagged", file)
	}
	c.Print(struct {
		File     string `json:"file"`
		Bytes    int    `json:"bytes"`
		Verifies bool   `json:"verifies"`
	}{file, len(html), study.Verified.OK}, func() { c.Linef("%s", file) })
	return nil
}
