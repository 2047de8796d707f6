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
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs"
)

// A Page is a study as one HTML file.
type Page struct {
	File     string `json:"file"`
	Bytes    int    `json:"bytes"`
	Verifies bool   `json:"verifies"`
	HTML     []byte `json:"-"`
}

// Verify verifies the study, and returns what its page is made from.
func Verify(s *app.Session, o refs.VerifyOptions) (study page.Study, err error) {
	place, err := s.Open()
	if err != nil {
		return study, err
	}
	study.Code = place.Code
	if study.Verified, err = place.Verify(o); err != nil {
		return study, err
	}
	if study.Verified.Unreadable() {
		return study, study.Verified.Errors[0]
	}
	if study.History = place.Study != nil; study.History {
		if err := checkHistory(place, study.Verified); err != nil {
			return study, err
		}
	}
	in := place.ConcernInput(study.Verified.Logs, study.Verified.Record)
	study.Attempts, study.Concerns = in.Attempts, report.FindConcerns(in)
	study.Graph = graph.New(study.Verified.Record, nil)
	if !o.NoFiles {
		study.Files, study.Graph = place.FS(), place.Graph(study.Verified.Record)
	}
	return study, nil
}

// Render verifies the study and returns its page.
func Render(s *app.Session, o refs.VerifyOptions) (*Page, error) {
	study, err := Verify(s, o)
	if err != nil {
		return nil, err
	}
	html, err := page.Render(study)
	if err != nil {
		return nil, err
	}
	if !study.Verified.OK {
		s.Say(lab.Warning, "the record does not verify, and the page says so; git claimset audit gives the errors")
	}
	return &Page{Bytes: len(html), Verifies: study.Verified.OK, HTML: html}, nil
}

// checkHistory adds the errors in the history of the study's branch. A log that was
// cut short is valid in itself, and only its history shows the cut.
func checkHistory(place *refs.Place, found *verify.Report) error {
	tip, err := place.Study.Tip()
	if err != nil {
		return err
	}
	history, err := refs.AuditStudy(place.Code.Repo, place.Name, "", tip, refs.AuditOptions{NoFiles: true, Brief: true})
	if err != nil {
		return err
	}
	found.Fail(slices.DeleteFunc(history.Errors, func(v *rules.Violation) bool { return slices.ContainsFunc(found.Errors, v.Same) })...)
	return nil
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
	if isUncommitted(place.Code, file) {
		s.Say(lab.Info, "ignore %s in git or move it: while it is uncommitted, the next test is flagged", file)
	}
	return p, nil
}

// isUncommitted reports whether a file counts as an uncommitted change of the code.
func isUncommitted(code *refs.Checkout, file string) bool {
	_, dirty, err := code.State()
	if err != nil || len(dirty) == 0 {
		return false
	}
	path, inside := refs.Within(code.Top, file)
	return inside && slices.Contains(dirty, filepath.ToSlash(path))
}
