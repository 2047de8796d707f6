// Package pages holds the use cases that show a study in a browser.
package pages

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/page"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

// A Page is a study as one HTML file.
type Page struct {
	File     string `json:"file"`
	Bytes    int    `json:"bytes"`
	Verifies bool   `json:"verifies"`
	HTML     []byte `json:"-"`
}

// Render verifies the study and returns its page.
func Render(s *app.Session, o refs.VerifyOptions) (*Page, error) {
	place, err := s.Open()
	if err != nil {
		return nil, err
	}
	study := page.Study{Code: place.Code}
	if study.Verified, err = place.Verify(o); err != nil {
		return nil, err
	}
	if study.Verified.Unreadable() {
		return nil, study.Verified.Errors[0]
	}
	if study.Attempts, err = place.Keeper.Attempts(); err != nil {
		return nil, err
	}
	study.Graph = graph.New(study.Verified.Record, nil)
	if !o.NoFiles {
		study.Files, study.Graph = place.FS(), place.Graph(study.Verified.Record)
	}
	html, err := page.Render(study)
	if err != nil {
		return nil, err
	}
	if !study.Verified.OK {
		s.Say(lab.Warning, "the record does not verify, and the page says so; git claimset verify gives the errors")
	}
	return &Page{Bytes: len(html), Verifies: study.Verified.OK, HTML: html}, nil
}

// Write saves the study's page as file, or else as STUDY.html.
func Write(s *app.Session, o refs.VerifyOptions, file string) (*Page, error) {
	place, err := s.Open()
	if err != nil {
		return nil, err
	}
	named := file != ""
	file = cmp.Or(file, cmp.Or(place.Name, "study")+".html")
	if place.Holds(file) {
		return nil, rules.Refuse(rules.Layout, "%s is inside the record, and the page must be apart from it", file).Try("name a file elsewhere with -o")
	}
	if old, err := os.ReadFile(file); !named && err == nil && !page.Is(old) {
		return nil, rules.Refuse(rules.Layout, "%s exists, and is not the page of a study", file).Try("name the file with -o")
	}
	p, err := Render(s, o)
	if err != nil {
		return nil, err
	}
	if p.File = file; s.DryRun {
		return p, nil
	}
	if err := os.WriteFile(file, p.HTML, 0o666); err != nil {
		return nil, fmt.Errorf("the page cannot be written: %w", err)
	}
	if _, dirty, err := place.Code.State(); err == nil && slices.Contains(dirty, filepath.ToSlash(file)) {
		s.Say(lab.Info, "ignore %s in git or move it: while it is uncommitted, the next test is flagged", file)
	}
	return p, nil
}
