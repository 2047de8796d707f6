package report_test

import (
	"strings"
	"testing"

	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/report"
)

func TestSummaryOfAWithheldRun(t *testing.T) {
	for _, c := range []struct {
		plan, status, want string
		runs               []event.ID
		pending            int
	}{
		{`{}`, `{}`, "Decided plans|PL1 decided by RN1, which is withheld: H1 supported", []event.ID{"RN1"}, 0},
		{`{}`, `{"evidence": ["RS1"]}`, "Decided plans|PL1 decided by RN1, which is withheld: H1 supported", []event.ID{"RN1"}, 0},
		{`{"runs": 2}`, `{"evidence": ["RN1", "RN2"]}`, "PL1 decided by RN1, RN2, of which RN1 is withheld", []event.ID{"RN1", "RN2"}, 0},
		{`{}`, "", "Pending plans|PL1 tests H1: it may have been decided by RN1, which is withheld", []event.ID{"RN1"}, 1},
	} {
		l := labtest.Begin("0.21")
		l.Add(event.Header{ID: "PL1"}, c.plan)
		for _, run := range c.runs {
			l.Run(event.Header{ID: run}, `{}`, `[{"variable": "gain", "value": 7.375}]`)
		}
		if c.status != "" {
			l.Add(event.Header{ID: "ST1"}, c.status)
		}
		l.Withhold("", "RN1")
		s := report.Summarise(l.Logs, l.View(""), nil, nil)
		text := strings.Join(s.Lines(), "\n")
		for want := range strings.SplitSeq(c.want, "|") {
			if !strings.Contains(text, want) {
				t.Errorf("%q is not in:\n%s", want, text)
			}
		}
		if strings.Contains(text, "7.375") || len(s.Tests[0].Values) > 0 || len(s.PendingPlans) != c.pending {
			t.Errorf("values %v, pending %v:\n%s", s.Tests[0].Values, s.PendingPlans, text)
		}
	}
}
