package report_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

// BenchmarkManyTests reports the time of each view of 1,000 decided tests as a
// multiple of the time to read their events.
func BenchmarkManyTests(b *testing.B) {
	l := labtest.Begin("0.21")
	for n := 1; n <= 1000; n++ {
		header := func(prefix string, n int) event.Header { return event.Header{ID: event.ID(fmt.Sprint(prefix, n))} }
		l.Add(header("H", n+1), `{}`)
		l.Add(header("PL", n), fmt.Sprintf(`{"hypotheses":["H%d"]}`, n+1))
		l.Run(header("RN", n), fmt.Sprintf(`{"plan":"PL%d","command":["test%[1]d"]}`, n), `[{"variable":"gain","value":2}]`)
		l.Add(header("ST", n), fmt.Sprintf(`{"plan":"PL%d","evidence":["RN%[1]d"],"target":"H%d"}`, n, n+1))
	}
	text := event.Lines(l.Main.Events)
	for name, view := range map[string]func(*record.Record){
		"summary":  func(r *record.Record) { report.Summarise(l.Logs, r, nil, nil).Lines() },
		"findings": func(r *record.Record) { graph.New(r, nil).Assess() },
		"view":     func(r *record.Record) { report.Read(l.Logs, r, "").Lines() },
		"next":     func(r *record.Record) { _ = slices.Collect(report.Situation{Logs: l.Logs, Record: r}.Steps()) },
	} {
		b.Run(name, func(b *testing.B) {
			var reading, viewing time.Duration
			for b.Loop() {
				start := time.Now()
				events, _ := event.ParseLog(text)
				r := record.Of(events)
				for _, e := range events {
					e.Body()
				}
				read := time.Now()
				view(r)
				reading, viewing = reading+read.Sub(start), viewing+time.Since(read)
			}
			b.ReportMetric(float64(viewing)/float64(reading), "×reading")
		})
	}
}
