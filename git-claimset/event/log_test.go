package event_test

import (
	"errors"
	"strings"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
)

func sampleLog() string {
	l := labtest.Begin("0.21")
	l.Add(event.Header{ID: "AC2.NT1"}, `{"text": "<é>\u2028\n"}`)
	l.Merge(event.Header{ID: "MG1"}, "AC2")
	return event.Lines(l.Main.Events)
}

func TestParseLogKeepsTheGoodLines(t *testing.T) {
	log := sampleLog()
	for _, c := range []struct{ old, replacement, want string }{
		{`"seq":2`, `"seq":2.0`, "line 2 is not an event: its seq is not a whole number"},
		{`"id":"Q1"`, `"id":1`, "line 4 is not an event: its id is missing"},
		{`"by":null,`, ``, "line 1 is not an event: its by is missing"},
		{`"origin":{`, `"origin":{"more":1,`, "line 7 is not an event: its origin"},
		{`{"text":"Does the cache help?"}`, `"text"`, "line 4 is not an event: its body is not an object"},
		{"é", "\xe9", "line 7 is not an event: it is not JSON: text that is not UTF-8"},
		{"Does", strings.Repeat("o", event.MaxLine), "line 4 is not an event: it is longer than 16 MB"},
	} {
		events, bad := event.ParseLog(strings.Replace(log, c.old, c.replacement, 1))
		if len(events) != 6 || len(bad) != 1 || !strings.HasPrefix(bad[0].Error(), c.want) {
			t.Errorf("%s: %d events and %v; want 6 and %q", c.old, len(events), bad, c.want)
		}
	}
}

func TestOnlyAnUnfinishedLastLineIsTorn(t *testing.T) {
	log := sampleLog()
	if events, bad := event.ParseLog(log[:len(log)-1]); len(events) != 7 || bad != nil {
		t.Errorf("without the last newline: %d events, %v", len(events), bad)
	}
	if events, bad := event.ParseLog(log[:len(log)-2]); len(events) != 6 || len(bad) != 1 || !errors.Is(bad[0], event.ErrTorn) {
		t.Errorf("without the last brace: %d events, %v", len(events), bad)
	}
}

// FuzzParseLog holds the hand-assembled header hash to its definition (§4.1).
func FuzzParseLog(f *testing.F) {
	for line := range strings.Lines(sampleLog()) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, log string) {
		events, _ := event.ParseLog(log)
		for _, e := range events {
			line, err := canon.Parse(e.Line)
			if err != nil {
				t.Fatalf("%q was accepted: %v", e.Line, err)
			}
			var header canon.Object
			for key := range strings.FieldsSeq("seq id type at by prev content_hash supersedes origin") {
				header.Set(key, line.Get(key))
			}
			if want := canon.Marshal(header).Hash(); e.Hash() != want {
				t.Fatalf("%q has the header hash %s, want %s", e.Line, e.Hash(), want)
			}
		}
	})
}
