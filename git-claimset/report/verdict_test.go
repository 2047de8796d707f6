package report_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

const (
	gainOf2   = `[{"variable": "gain", "value": 2}]`
	exploring = `{"label": "exploratory", "plan": null}`
)

func id(id event.ID) event.Header { return event.Header{ID: id} }

func verdict(t *testing.T, l *labtest.Lab, code record.Code, open ...record.Attempt) report.Verdict {
	t.Helper()
	test, err := report.FindTest(l.View(""), "PL1")
	if err != nil {
		t.Fatal(err)
	}
	return report.VerdictOf(test, code, open)
}

func wantFlag(t *testing.T, v report.Verdict, flag record.Flag, raised bool) {
	t.Helper()
	var want []record.Flag
	if raised {
		want = append(want, flag)
	}
	if !v.Decided || !slices.Equal(v.Flags, want) {
		t.Errorf("decided %v with the flags %v, want %v", v.Decided, v.Flags, want)
	}
}

func wantText(t *testing.T, lines []string, parts ...string) {
	t.Helper()
	text := strings.Join(lines, "\n")
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// changed is a project in which these files differ between any two commits. If
// it is nil, the commits cannot be compared.
type changed []string

func (changed) RecordFolder() string { return "claimset/trial/lab" }

func (c changed) ChangedFiles(_, _ string) ([]string, error) {
	if c == nil {
		return nil, errors.New("no such commit")
	}
	return c, nil
}

func TestCodeChanged(t *testing.T) {
	const a, b = `{"code_version": "a"}`, `{"code_version": "b"}`
	for name, c := range map[string]struct {
		plan, run string
		code      record.Code
		raised    bool
	}{
		"one commit":                {a, a, changed{"fit.py"}, false},
		"a file differs":            {a, b, changed{"fit.py"}, true},
		"only the record differs":   {a, b, changed{"claimset/trial/lab/lab.jsonl"}, false},
		"only its former folder":    {a, b, changed{"lab/lab.jsonl"}, false},
		"a folder of a like name":   {a, b, changed{"labels/a.csv"}, true},
		"a commit is missing":       {a, b, changed(nil), true},
		"no repository":             {a, b, nil, true},
		"dirty at the plan":         {`{"code_version": "a", "dirty": true}`, a, changed{}, true},
		"dirty at the run":          {a, `{"code_version": "a", "dirty": true}`, changed{}, true},
		"the counter is not judged": {`{"dirty": true}`, `{"code_version": "b", "parameters": {"counter": "1"}}`, changed{"fit.py"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			l := labtest.Begin("0.21")
			l.Add(id("MV1"), `{}`)
			l.Add(id("PL1"), c.plan)
			l.Run(id("RN1"), c.run, gainOf2)
			wantFlag(t, verdict(t, l, c.code), record.CodeChanged, c.raised)
		})
	}
}

func files(path, content string) string {
	return string(canon.Marshal([]event.File{{Path: path, Hash: canon.Sum([]byte(content))}}))
}

func TestHoldoutIsKnownByItsHash(t *testing.T) {
	for data, raised := range map[string]bool{files("copy.csv", "held"): true, files("held.csv", "other"): false} {
		l := labtest.Begin("0.21")
		l.Run(id("RN1"), `{"label": "exploratory", "plan": null, "data": `+data+`}`, "")
		l.Add(id("PL1"), `{"holdout": `+files("held.csv", "held")+`}`)
		l.Run(id("RN2"), `{"data": `+files("held.csv", "held")+`}`, gainOf2)
		wantFlag(t, verdict(t, l, nil), record.HoldoutUsed, raised)
	}
}

func TestReproducesPrompting(t *testing.T) {
	const (
		computed = `{}`
		text     = `{"decision": {"quantities": null}}`
		unbound  = `[{"variable": "gain", "value": 3}, {"variable": "size", "value": 9}]`
		size     = `[{"variable": "size", "value": 9}]`
		zero     = `[{"variable": "gain", "value": 0}]`
	)
	for name, c := range map[string]struct {
		prompt, plan, before, after string
		raised                      bool
	}{
		"prompted by the run":        {"RN1", computed, gainOf2, gainOf2, true},
		"prompted by its result":     {"RS1", computed, gainOf2, gainOf2, true},
		"prompted by something else": {"Q1", computed, gainOf2, gainOf2, false},
		"another value":              {"RN1", computed, gainOf2, unbound, false},
		"other conditions":           {"RN1", computed, gainOf2, `[{"variable": "gain", "value": 2, "conditions": {"n": 1}}]`, false},
		"zero":                       {"RN1", computed, zero, zero, false},
		"a result that is not bound": {"RN1", computed, size, unbound, false},
		"any result of a text rule":  {"RN1", text, size, unbound, true},
	} {
		t.Run(name, func(t *testing.T) {
			l := labtest.Begin("0.21")
			l.Run(id("RN1"), exploring, c.before)
			l.Add(event.Header{ID: "H2", Supersedes: "H1"}, `{"origin": "from_exploration", "prompted_by": ["`+c.prompt+`"]}`)
			l.Add(id("PL1"), c.plan)
			l.Run(id("RN2"), `{}`, c.after)
			wantFlag(t, verdict(t, l, nil), record.ReproducesPrompting, c.raised)
		})
	}
}

func TestSourcesCaptured(t *testing.T) {
	for name, c := range map[string]struct {
		order  []event.Header
		read   string
		raised bool
	}{
		"after the plan":      {[]event.Header{id("PL1"), id("SR1")}, labtest.SourceText, true},
		"before the plan":     {[]event.Header{id("SR1"), id("PL1")}, labtest.SourceText, false},
		"corrected after it":  {[]event.Header{id("SR1"), id("PL1"), {ID: "SR2", Supersedes: "SR1"}}, labtest.SourceText, false},
		"after, but not read": {[]event.Header{id("PL1"), id("SR1")}, "other", false},
	} {
		t.Run(name, func(t *testing.T) {
			l := labtest.Begin("0.21")
			for _, h := range c.order {
				l.Add(h, `{}`)
			}
			l.Run(id("RN1"), `{"data": `+files("page.txt", c.read)+`}`, gainOf2)
			wantFlag(t, verdict(t, l, nil), record.SourcesCaptured, c.raised)
		})
	}
}

func TestOpenAttemptsAreNamed(t *testing.T) {
	l := labtest.Begin("0.21")
	l.Add(id("PL1"), `{}`)
	l.Add(id("PL2"), `{}`)
	open := []record.Attempt{{Nonce: "0123abcd", Plan: "PL1"}, {Nonce: "elsewhere", Plan: "PL2"}}
	wantText(t, verdict(t, l, nil, open...).Warnings, "attempt 0123abcd at PL1", "is still open")

	l.Run(id("RN1"), `{}`, gainOf2)
	warnings := verdict(t, l, nil, open...).Warnings
	if wantText(t, warnings, "attempt 0123abcd at PL1", "RN1 overtook it"); len(warnings) != 1 {
		t.Errorf("want one warning, got %q", warnings)
	}
}

func TestWithheldResultGivesNoVerdict(t *testing.T) {
	l := labtest.Begin("0.21")
	l.Add(id("PL1"), `{}`)
	l.Run(id("RN1"), `{}`, gainOf2)
	l.Withhold("", "RS1")
	v := verdict(t, l, nil)
	wantText(t, v.Lines(), "Verdict: unknown\n  problem: the verdict cannot be computed")
	if statuses, err := v.Statuses(report.Judgement{}); err == nil {
		t.Errorf("it would be recorded as %v", statuses[0].To)
	}

	l.Add(id("ST1"), `{}`)
	wantText(t, verdict(t, l, nil).Lines(), "Verdict: supported\n  problem: ", "Recorded for H1 as ST1")

	l.Withhold("", "PL1")
	if _, err := report.FindTest(l.View(""), "PL1"); err == nil || !strings.Contains(err.Error(), "withheld") {
		t.Errorf("a withheld plan gives %v", err)
	}
}

func TestVerdictShowsDeviations(t *testing.T) {
	l := labtest.Begin("0.21")
	l.Add(id("PL1"), `{}`)
	l.Run(id("RN1"), `{}`, gainOf2)
	l.Add(id("DV1"), `{}`)
	wantText(t, verdict(t, l, nil).Lines(), "deviation DV1: RN1 departed from PL1: It ran on another machine.")
}
