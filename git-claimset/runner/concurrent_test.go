package runner

import (
	"fmt"
	"sync"
	"testing"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
)

// describe uses everything that a record and its events compute on first use.
func describe(r *record.Record) string {
	test := r.Test("PL1")
	text := fmt.Sprint(test.Verdict("H1").Outcome, test.Warnings(), len(r.Statuses("H1")), len(r.Results("RN1")))
	for _, e := range r.EventsAndRows() {
		text += fmt.Sprintln(e.Withheld(), e.Hash(), e.BodyHash(), e.Body().Gist())
	}
	return text
}

// Run this test with -race.
func TestConcurrentReadersAgree(t *testing.T) {
	for _, version := range []string{"0.21", "0.23"} {
		l := plannedUnder(t, version, lab.Folder{})
		_, err := (&Runner{Lab: l}).Run(theTest)
		must(t, err)
		l.ReadOnly = true
		load := func() *record.Logs {
			logs, err := l.Load()
			must(t, err)
			return logs
		}
		want, logs := describe(load().View("")), load()
		shared := logs.View("")
		var readers sync.WaitGroup
		for range 8 {
			readers.Go(func() {
				for _, r := range []*record.Record{shared, logs.View("")} {
					if got := describe(r); got != want {
						t.Errorf("v%s: a concurrent reader got\n%s\nwant\n%s", version, got, want)
					}
				}
			})
		}
		readers.Wait()
	}
}
