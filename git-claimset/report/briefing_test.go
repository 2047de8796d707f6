package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/report"
)

// crowded returns the dossier of a study with n each of long questions, hypotheses and notes.
func crowded(name string, n int) report.Dossier {
	l, long := labtest.Begin("0.21"), strings.Repeat("長い文 ", 200)
	for i := 2; i <= n; i++ {
		l.Add(event.Header{ID: event.ID(fmt.Sprint("Q", i))}, `{"text": "`+long+`"}`)
		l.Add(event.Header{ID: event.ID(fmt.Sprint("H", i))}, `{"statement": "`+long+`"}`)
		l.Add(event.Header{ID: event.ID(fmt.Sprint("NT", i-1))}, `{"text": "`+long+`"}`)
	}
	s := report.Situation{Logs: l.Logs, Record: l.View("")}
	return report.DossierOf(name, s, nil, slices.Collect(s.Steps()))
}

func TestBriefingFitsAndSaysWhatItLeftOut(t *testing.T) {
	large := crowded("s", 200)
	for _, c := range []struct {
		studies int
		escape  func(string) string
		want    []string
	}{
		{1, strings.Clone, []string{"### Next steps", "    NT199 ", "more left out: `git claimset list --type note`"}},
		{1, strings.NewReplacer("長", "𝕏𝕏𝕏𝕏𝕏𝕏").Replace, []string{"more left out"}},
		{10, strings.Clone, []string{"state a hypothesis for Q2", "notes. See `git claimset summary`"}},
		{300, strings.Clone, []string{"## Study s", " more studies"}},
	} {
		text := report.BriefingOf(slices.Repeat([]report.Dossier{large}, c.studies), c.escape).Markdown
		if len(text) >= report.BriefingLimit || len(text) < report.BriefingLimit/2 {
			t.Errorf("%d studies take %d bytes", c.studies, len(text))
		}
		for _, want := range c.want {
			if !strings.Contains(text, want) {
				t.Errorf("the briefing of %d studies lacks %q:\n%s", c.studies, want, text)
			}
		}
	}
	if text := report.BriefingOf([]report.Dossier{crowded("s", 2)}, strings.Clone).Markdown; strings.Contains(text, "more left out") {
		t.Errorf("a small study was shortened:\n%s", text)
	}
}
