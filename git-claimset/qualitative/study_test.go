package qualitative_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/source"
)

// A version on each side of v0.20, where the forms changed.
const (
	present = "0.21"
	former  = "0.15"
)

// post is the text of every source. Its accent tells code points from bytes.
const post = "Café is slow.\r\nIt crashes."

// A study is a record that tests write as JSON, through the rule checker.
type study struct {
	*record.Record
	t     *testing.T
	files fstest.MapFS
}

// begin starts a study with a hypothesis, the codes TM1 (a theme), TM2 (under
// it) and TM3, the ordinary term TM4, and the sources SR1 to SR3.
func begin(t *testing.T, version string) *study {
	t.Helper()
	s := &study{record.New(0), t, fstest.MapFS{}}
	s.add("init", `{"lab_spec_version":%q,"working_title":"Complaints","repository":null,"started_at":"2026-10-15T10:00:00Z","study":"complaints"}`, version)
	s.add("actor", `{"kind":"human","name":"Researcher"}`)
	if s.Features.Extensions {
		s.add("extension", `{"name":"qualitative","version":"0.1"}`)
	}
	s.add("question", `{"text":"What do users complain of?"}`)
	s.add("hypothesis", `{"statement":"Many complain.","question":"Q1","origin":"a_priori"}`)
	s.add("term", "%s", s.code(""))
	s.add("term", "%s", s.code(`"broader":["TM1"],`))
	s.add("term", "%s", s.code(""))
	s.add("term", `{"term":"user","kind":"concept","definition":"Whoever posts."}`)
	s.source("source", "text/plain", `,"author":"a-1","venue":"forum","published_at":"2024-03-01"`)
	s.source("source", "text/plain", `,"author":"a-1","venue":"tracker","published_at":"2025-12-31T23:00:00Z"`)
	s.source("source", "image/png", "")
	return s
}

// part returns a member of a body, in the study's own form.
func (s *study) part(key, value string) string {
	if s.Features.Extensions {
		return fmt.Sprintf(`"ext":{"qualitative":{%q:%s}}`, key, value)
	}
	return fmt.Sprintf(`%q:%s`, key, value)
}

func (s *study) code(more string) string {
	return `{"term":"fault","kind":"concept","definition":"A fault.",` + more + s.part("code", `{"include":"Says so."}`) + "}"
}

func (s *study) source(head, format, more string) {
	s.t.Helper()
	e := s.add(head, `{"method":"saved","retrieved_at":"2026-10-15","format":%q,"files":[{"path":"post","hash":%q,"role":"original"}],
		"visibility":"private","rights":{"holder":"third_party"}%s}`, format, canon.Sum([]byte(post)), more)
	s.files[source.Dir(e.ID, event.Private)+"/post"] = &fstest.MapFile{Data: []byte(post)}
}

// planWith returns a plan whose one quantity is n.
func planWith(quantity, more string) string {
	return `{"kind":"confirmatory","hypotheses":["H1"],"design":"Code the posts.","analysis":"Count them.",
		"decision":{"framework":"deterministic","quantities":{"n":` + quantity + `},"supported":"n > 1","not_supported":"n <= 1"}` + more + "}"
}

// plan returns a plan of one count, in the study's own form.
func (s *study) plan(count string) string {
	if s.Features.Extensions {
		return planWith(`{"variable":"count: n"}`, ","+s.part("counts", `{"n":`+count+"}"))
	}
	return planWith(`{"count":`+count+"}", "")
}

// runWith returns the deciding run of PL1.
func runWith(more string) string {
	return `{"plan":"PL1","plan_version":"PL1","label":"confirmatory","command":["count"],"started_at":"2026-10-15T10:00:00Z",
		"ended_at":"2026-10-15T10:00:00Z","exit_status":"success","outputs":[]` + more + "}"
}

// next makes the next event. Head is its type, or the ID that it corrects.
func (s *study) next(head, body string) *event.Event {
	s.t.Helper()
	raw, err := canon.Parse(body)
	if err != nil {
		s.t.Fatalf("%s: %v", body, err)
	}
	h := event.Header{ID: event.InitID, Type: event.Type(head), At: "2026-10-15T10:00:00Z"}
	if old := s.Get(event.ID(head)); old != nil {
		h.Type, h.Supersedes = old.Type, old.ID
	}
	if h.Type != event.TypeInit {
		h.ID, h.By = event.Parts{Prefix: h.Type.Prefix(), Number: s.HighestNumber(h.Type) + 1}.ID(), "AC1"
	}
	h.Seq, h.Prev = s.Next()
	return event.New(h, raw.Compact())
}

func (s *study) check(e *event.Event) []*rules.Violation {
	return rules.Check(s.Record, e, rules.Env{Writing: true, Text: source.Texts(s.files)})
}

// add appends an event that must keep every rule.
func (s *study) add(head, format string, args ...any) *event.Event {
	s.t.Helper()
	e := s.next(head, fmt.Sprintf(format, args...))
	if err := rules.Err(s.check(e)); err != nil {
		s.t.Fatalf("%s: %v", e.Line, err)
	}
	s.Add(e)
	return e
}

// broken names the rules that the next event would break.
func (s *study) broken(head, body string) string {
	s.t.Helper()
	var names []string
	for _, v := range s.check(s.next(head, body)) {
		names = append(names, string(v.Rule))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

const withheld = `{"withheld":true,"reason":"personal_data"}`

func inBothForms(t *testing.T, test func(*testing.T, *study)) {
	for _, version := range []string{present, former} {
		t.Run(version, func(t *testing.T) { test(t, begin(t, version)) })
	}
}
