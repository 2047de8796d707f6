package graph_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/record"
)

// BenchmarkAssess reports the time to assess 20,000 events as a multiple of the time
// to read them, with few and with all of the 50 runs deciding a plan.
func BenchmarkAssess(b *testing.B) {
	results := ` => [{"variable":"gain","value":2}` + strings.Repeat(`,{"variable":"error","value":0.25,"conditions":{"seed":1}}`, 399) + `]`
	for _, findings := range []int{5, 50} {
		var steps []string
		for n := 1; n <= 50; n++ {
			if n > findings {
				steps = append(steps, fmt.Sprintf(`RN%d {%s,"command":["explore"]}%s`, n, again, results))
				continue
			}
			steps = append(steps, fmt.Sprintf(`H%d {}`, n+1), fmt.Sprintf(`PL%d {"hypotheses":["H%d"]}`, n, n+1),
				fmt.Sprintf(`RN%d {"plan":"PL%[1]d","command":["test%[1]d"]}%s`, n, results),
				fmt.Sprintf(`ST%d {"plan":"PL%[1]d","evidence":["RN%[1]d"],"target":"H%d"}`, n, n+1))
		}
		text := event.Lines(forge(steps...).Main.Events)
		b.Run(fmt.Sprint(findings, " findings"), func(b *testing.B) {
			var reading, assessing time.Duration
			for b.Loop() {
				start := time.Now()
				events, _ := event.ParseLog(text)
				r := record.Of(events)
				read := time.Now()
				if got := len(graph.New(r, nil).Assess().Findings); got != findings {
					b.Fatalf("got %d findings", got)
				}
				reading, assessing = reading+read.Sub(start), assessing+time.Since(read)
			}
			b.ReportMetric(float64(assessing)/float64(reading), "×reading")
		})
	}
}
