// Package pagecmd declares the verbs that show a study in a browser.
package pagecmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/pages"
	"claimset/refs"
)

// Page is git claimset page.
var Page = &command.Verb{
	Name: "page", Access: command.Inspects, Changes: true,
	Summary: "write the study as one HTML page for a supervisor or a reviewer",
	Help: `The page opens with each question's answer and whether the record verifies. Then come
the planned tests, the evidence graph, the runs with their results and figures, and
the corrections. It holds no script, makes no network request, and leaves out private
sources and withheld bodies.

A record that does not verify gets a page too, which says so at the top.`,
	Example: `git claimset page
git claimset page --lab ../published -o ../report.html`,
	Declare: func(f *command.Flags) command.Action {
		var file string
		var o refs.VerifyOptions
		f.StringVarP(&file, "output", "o", "", "the `FILE` to write, or - for standard output; else STUDY.html")
		f.Switch(&o.NoFiles, "no-files", "verify only the log, not the files of runs and sources, and show no figures")
		return func(c *command.Call) error {
			if file == "-" && c.JSON {
				return app.Usagef("standard output can hold the page or the JSON, not both")
			}
			return writePage(c, file, o)
		}
	},
}

func writePage(c *command.Call, file string, o refs.VerifyOptions) error {
	if file == "-" {
		page, err := pages.Render(c.Session(), o)
		if err == nil {
			c.PrintText(string(page.HTML))
		}
		return err
	}
	page, err := pages.Write(c.Session(), o, file)
	if err != nil {
		return err
	} else if c.DryRun {
		return c.Would("write %s, of %d bytes", page.File, page.Bytes)
	}
	c.Print(page, func() { c.Linef("%s", page.File) })
	return nil
}
