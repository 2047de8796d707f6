package report_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/report"
)

func TestChanges(t *testing.T) {
	long := strings.Repeat("word ", 100)
	for _, c := range []struct {
		old, now canon.Value
		want     string
	}{
		{`{"a":1,"b":"é"}`, `{"b":"\u00e9","a":1}`, ``},
		{`{"a":{"b":0.05}}`, `{"a":{"b":0.01}}`, `a.b: [-0.05-]{+0.01+}`},
		{`{"n":300}`, `{"n":300.0}`, `n: [-300-]{+300.0+}`},
		{`{"n":1}`, `{"n":"1"}`, `n: {+"+}1{+"+}`},
		{`{"a":null}`, `{"b":true}`, `a: [-null-]; b: {+true+}`},
		{`{"h":["H1"]}`, `{"h":["H1","H2"]}`, `h: ["H1"{+,"H2"+}]`},
		{canon.Value(`{"t":"` + long + `a"}`), canon.Value(`{"t":"` + long + `b"}`), `t: …` + long[:40] + `[-a-]{+b+}`},
	} {
		var got []string
		for _, change := range report.Changes(c.old, c.now) {
			got = append(got, change.String())
		}
		if text := strings.Join(got, "; "); text != c.want {
			t.Errorf("%s to %s gives %q, want %q", c.old, c.now, text, c.want)
		}
	}
}

func TestWordDiffHoldsBothTexts(t *testing.T) {
	marks := regexp.MustCompile(`(?s)\[-(.*?)-\]|\{\+(.*?)\+\}`)
	text := rapid.StringMatching(`[ab1. \né😀]{0,40}`)
	for seed := range 200 {
		old, now := text.Example(2*seed), text.Example(2*seed+1)
		diff := report.WordDiff(old, now)
		if marks.ReplaceAllString(diff, "$1") != old || marks.ReplaceAllString(diff, "$2") != now {
			t.Fatalf("%q to %q gives %q", old, now, diff)
		}
	}
}
