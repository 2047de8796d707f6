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
	evidence := assess(s.Graph)
	if s.Concerns == nil {
		s.Concerns = report.FindConcerns(report.ConcernInput{Record: s.Verified.Record, Logs: s.Verified.Logs, Code: s.Code, Attempts: s.Attempts})
	}
	for budget := fullBudget; ; budget /= 2 {
		p := compose(s, evidence, budget)
		t, err := template.New("page.html").Funcs(p.funcs()).ParseFS(templates, "templates/*")
		if err != nil {
			return nil, err
		}
		var html bytes.Buffer
		if err := t.Execute(&html, p); err != nil {
			return nil, fmt.Errorf("writing the page: %w", err)
		}
		if html.Len() < MaxSize || budget == 1 {
			return html.Bytes(), nil
		}
	}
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
	Runs         list[run]
	Corrections  list[correction]
	Tally        tally
	Journal      []chapter

	budget  budget
	anchors map[event.ID]bool // the events that have an HTML id on the page
	figures *figureLoader
}

func compose(s Study, evidence evidence, budget budget) *page {
	r := s.Verified.Record
	p := &page{Study: s, evidence: evidence, Record: r, Title: cmp.Or(r.Init().WorkingTitle, "(title withheld)"), budget: budget, anchors: map[event.ID]bool{}}
	p.figures = p.newFigureLoader()
	p.Verification = p.verification()
	p.Tests = take(r.Tests(), budget.items(), p.test)
	p.Answer = p.answer()
	p.Outline = p.outline()
	p.Drawing = p.drawing()
	p.Runs = p.runs()
	p.Corrections = p.corrections()
	p.Tally = p.tally()
	p.Journal = p.journal()
	return p
}

// anchor returns the HTML id for an event the first time that it is asked for,
// and "" after that, since a broken record may use an ID twice.
func (p *page) anchor(id event.ID) event.ID {
	root := p.Record.Root(id)
	if p.anchors[root] {
		return ""
	}
	p.anchors[root] = true
	return root
}

// A link is an ID with the anchor that it leads to, if there is one.
type link struct{ ID, To event.ID }

// link links to any version of an event. A result that is not shown links to its
// run, and a status to its hypothesis.
func (p *page) link(id event.ID) link {
	if root := p.Record.Root(id); p.anchors[root] {
		return link{id, root}
	}
	if run := p.Record.RunOf(id); p.anchors[run] {
		return link{id, run}
	}
	if status := record.Body[event.Status](p.Record, id); status != nil && p.anchors[p.Record.Root(status.Target)] {
		return link{id, p.Record.Root(status.Target)}
	}
	return link{ID: id}
}

func (p *page) actor(id event.ID) string {
	if a := record.Body[event.Actor](p.Record, id); a != nil {
		return prose.Brief(a.Name, 60)
	}
	return string(id)
}

func (p *page) funcs() template.FuncMap {
	return template.FuncMap{
		"link":   p.link,
		"links":  func(ids []event.ID) list[link] { return take(ids, p.budget.details(), p.link) },
		"actor":  p.actor,
		"gist":   p.gist,
		"clip":   p.budget.clip,
		"count":  prose.Count,
		"pairs":  event.Pairs,
		"join":   strings.Join,
		"words":  words,
		"time":   formatTime,
		"short":  func(hash any) string { return canon.Short(fmt.Sprint(hash)) },
		"seeds":  func(seeds []canon.Value) string { return event.Join(seeds, ", ") },
		"number": number,
	}
}

// words formats a vocabulary term for reading: "not supported".
func words(term any) string { return strings.ReplaceAll(fmt.Sprint(term), "_", " ") }

// formatTime formats a time for reading. All times are UTC.
func formatTime(t event.Time) string {
	return strings.TrimSuffix(strings.Replace(string(t), "T", " ", 1), "Z")
}
