// Package page writes a record as one HTML file for a supervisor or a reviewer.
// The file holds no script and refers to nothing outside itself.
//
// Each section has a file here, which works out what is shown, and a template,
// which says how. The record's words reach the page only through html/template,
// so they stay text.
package page

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/verify"
)

// MaxSize is the size, in bytes, that a page stays under.
const MaxSize = 5_000_000

// A Study is what a page is made from.
type Study struct {
	// Verified holds the logs, and the result of verifying them.
	Verified *verify.Report
	// Files is the lab's folder. If it is nil, no file was verified, and the
	// page has no figures.
	Files    fs.FS
	Code     record.Code // may be nil
	Attempts []record.Attempt
	// Graph is the evidence graph of the main log.
	Graph *graph.Graph
	// Concerns are those about the main log. If it is nil, they are found from this
	// study alone.
	Concerns *report.Concerns
	// History is set if Verified also covers the history of the study's branch.
	History bool
}

//go:embed templates
var templates embed.FS

// Render returns the page of a study's main log. The same study always gives
// the same bytes.
func Render(s Study) ([]byte, error) {
	s, evidence := s.withConcerns(), assess(s.Graph)
	for budget := fullBudget; ; budget /= 2 {
		p := newPage(s, s.Verified.Record, budget)
		p.compose(evidence)
		html, err := p.render("page.html", p)
		if err != nil {
			return nil, err
		} else if len(html) < MaxSize || budget == 1 {
			return []byte(html), nil
		}
	}
}

func (s Study) withConcerns() Study {
	if s.Concerns == nil {
		s.Concerns = report.FindConcerns(report.ConcernInput{Record: s.Verified.Record, Logs: s.Verified.Logs, Code: s.Code, Attempts: s.Attempts})
	}
	return s
}

// Is reports whether a file's content is a page that Render made.
func Is(content []byte) bool {
	return bytes.Contains(content, []byte(`<meta name="generator" content="git claimset">`))
}

// A page is what the templates are given.
type page struct {
	Study
	evidence
	Record *record.Record

	Title        string
	Verification verification
	Answer       answer
	Outline      list[outlineRow]
	Tests        list[*test]
	Drawing      drawing
	Runs         runs
	Corrections  list[change]
	Tally        tally
	Journal      []chapter

	site        *Site // nil if the page is one file
	budget      budget
	figureBytes int64 // what is left for figures and charts
	outputs     *outputs
	retractions map[event.ID]record.Retraction
	anchors     map[event.ID]bool        // the events that have an HTML id on the page
	hypotheses  map[event.ID]*hypothesis // those shown, by their first ID
}

func newPage(s Study, r *record.Record, budget budget) *page {
	p := &page{
		Study: s, Record: r, Title: cmp.Or(r.Init().WorkingTitle, "(title withheld)"), budget: budget, figureBytes: budget.figureBytes(),
		retractions: r.Retractions(), anchors: map[event.ID]bool{}, hypotheses: map[event.ID]*hypothesis{},
	}
	p.outputs = p.newOutputs()
	return p
}

// compose works out the sections. Those that come first get an event's anchor, and
// the journal takes the events that are left.
func (p *page) compose(evidence evidence) {
	p.evidence = evidence
	p.Verification = p.verification()
	p.Corrections = p.corrections()
	p.Tests = p.tests()
	p.Answer = p.answer()
	p.Outline = p.outline()
	p.Drawing = p.drawing()
	if p.site == nil {
		p.Runs = p.runs()
	}
	p.Tally = p.tally()
	p.Journal = p.journal()
}

// render executes one of the templates.
func (p *page) render(name string, data any) (template.HTML, error) {
	t, err := template.New("").Funcs(p.funcs()).ParseFS(templates, "templates/*")
	if err != nil {
		return "", err
	}
	var html strings.Builder
	if err := t.ExecuteTemplate(&html, name, data); err != nil {
		return "", fmt.Errorf("writing the page: %w", err)
	}
	return template.HTML(html.String()), nil
}

func (p *page) actor(id event.ID) string {
	if a := record.Body[event.Actor](p.Record, id); a != nil {
		return prose.Brief(a.Name, 60)
	}
	return string(id)
}

func (p *page) funcs() template.FuncMap {
	return template.FuncMap{
		"link":          p.link,
		"links":         func(ids []event.ID) list[link] { return take(ids, p.budget.details(), p.link) },
		"actor":         p.actor,
		"gist":          p.gist,
		"clip":          p.budget.clip,
		"count":         prose.Count,
		"roundedPairs":  roundedPairs,
		"join":          strings.Join,
		"words":         words,
		"time":          formatTime,
		"laterVersions": p.laterVersions,
		"seeds":         func(seeds []canon.Value) string { return event.Join(seeds, ", ") },
	}
}

// words formats a vocabulary term for reading: "not supported".
func words(term any) string { return strings.ReplaceAll(fmt.Sprint(term), "_", " ") }

// formatTime formats a time for reading. All times are UTC.
func formatTime(t event.Time) string {
	return strings.TrimSuffix(strings.Replace(string(t), "T", " ", 1), "Z")
}
