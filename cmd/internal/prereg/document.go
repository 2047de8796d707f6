// Package prereg writes a plan as a pre-registration, and afterwards the statement
// of deviations from it. It adds nothing to what the record says.
package prereg

import (
	"fmt"
	"slices"
	"strings"

	"claimset/cmd/internal/escape"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/memo"
	"claimset/git-claimset/record"
)

// A Document is a pre-registration, or a statement of deviations.
type Document struct {
	Title string     `json:"title"`
	Plan  event.ID   `json:"plan"`
	Hash  canon.Hash `json:"hash"`
	// Anchors are the first receipts of each service that date the plan before its run.
	Anchors  []record.Receipt `json:"anchors"`
	Sections []*Section       `json:"sections"`
}

// A Section is a heading with its paragraphs, in Markdown.
type Section struct {
	Heading    string   `json:"heading"`
	Paragraphs []string `json:"paragraphs"`
}

func newDocument(kind string, t *record.Test, receipts []record.Receipt) *Document {
	d := &Document{Title: kind + ": " + t.Record().Init().WorkingTitle, Plan: t.ID(), Hash: t.Version.Hash()}
	var run *event.Event
	if len(t.Runs) > 0 {
		run = t.Runs[0]
	}
	for receipts = slices.Clone(receipts); ; {
		first := record.AnchorBetween(receipts, t.Version, run)
		if first == nil {
			return d
		}
		anchor := *first
		d.Anchors = append(d.Anchors, anchor)
		receipts = slices.DeleteFunc(receipts, func(r record.Receipt) bool { return r.Service == anchor.Service })
	}
}

func (d *Document) section(heading string) *Section {
	s := &Section{Heading: heading}
	d.Sections = append(d.Sections, s)
	return s
}

// Lines returns the document as Markdown.
func (d *Document) Lines() []string {
	lines := []string{"# " + plain(d.Title)}
	for _, s := range d.Sections {
		lines = append(lines, "", "## "+s.Heading)
		for i, p := range s.Paragraphs {
			if i == 0 || !strings.HasPrefix(p, "- ") || !strings.HasPrefix(s.Paragraphs[i-1], "- ") {
				lines = append(lines, "")
			}
			lines = append(lines, p)
		}
	}
	return lines
}

// code is an argument of add that is set as code.
type code string

// add adds a paragraph, or an item of a list if format begins with "- ". Its
// arguments come from the record, and stay text whatever they hold.
func (s *Section) add(format string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case int:
		case code:
			args[i] = codeSpan(string(arg))
		default:
			args[i] = plain(fmt.Sprint(arg))
		}
	}
	s.Paragraphs = append(s.Paragraphs, fmt.Sprintf(format, args...))
}

// addProse adds each paragraph of a user's text.
func (s *Section) addProse(text string) {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if !event.Blank(paragraph) {
			s.add("%s", paragraph)
		}
	}
}

// orElse adds a sentence to a section that would otherwise be empty.
func (s *Section) orElse(sentence string) {
	if len(s.Paragraphs) == 0 {
		s.Paragraphs = []string{sentence}
	}
}

// blockMarker matches the start of a heading, a list or a rule.
var blockMarker = memo.Regexp(`^(\d*)([#+=-]|[.)] )`)

func plain(text string) string {
	text = escape.Markdown(escape.Line(strings.Join(strings.Fields(text), " ")))
	return blockMarker().ReplaceAllStringFunc(text, func(marker string) string {
		digits := len(marker) - len(strings.TrimLeft(marker, "0123456789"))
		if digits > 0 && !strings.HasSuffix(marker, " ") { // a date or a range
			return marker
		}
		return marker[:digits] + `\` + marker[digits:]
	})
}

func codeSpan(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text = escape.Line(text); len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// addRegistration says what identifies and dates the plan.
func (d *Document) addRegistration(t *record.Test) {
	s, r := d.section("Registration"), t.Record()
	s.add("- Plan %s, written at %s by %s", d.Plan, t.Version.At, actorName(r, t.Version.By))
	s.add("- Hash: %s, which also covers every earlier event of the record", code(d.Hash))
	if file := record.ExtrasOf(t.Plan).File; file.Path != "" {
		s.add("- Plan file: %s, with the hash %s", code(file.Path), code(file.Hash))
	}
	if t.Plan.IsDirty() {
		s.add("- Code: commit %s, with uncommitted changes", code(t.Plan.CodeVersion))
	} else if t.Plan.CodeVersion != "" {
		s.add("- Code: commit %s", code(t.Plan.CodeVersion))
	}
	for _, a := range d.Anchors {
		if push := a.Push(); push.Commit != "" {
			s.add("- Anchor: pushed at %s to %s, branch %s, commit %s", a.At, code(push.Remote), code(push.Branch), code(push.Commit))
		} else {
			s.add("- Anchor: a receipt from %s at %s, for the record's hash %s", code(a.Service), a.At, code(a.HeadHash))
		}
	}
	if len(d.Anchors) == 0 {
		s.add("- Anchor: none, so the plan's date is only its writer's word")
	}
}

func actorName(r *record.Record, id event.ID) string {
	if a := record.Body[event.Actor](r, id); a != nil {
		return a.Name
	}
	return string(id)
}
