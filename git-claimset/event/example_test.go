package event_test

import (
	"fmt"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// Write an event as a line of a log, and read it back.
func Example() {
	header := event.Header{Seq: 3, ID: "Q1", Type: event.TypeQuestion, At: "2026-10-15T10:00:00Z", By: "AC1", Prev: canon.EmptyHash}
	log := event.New(header, canon.Marshal(&event.Question{Text: "Does the cache help?"})).Line + "\n"

	events, badLines := event.ParseLog(log)
	fmt.Println(len(badLines), "bad lines")
	for _, e := range events {
		if question := event.As[event.Question](e); question != nil {
			fmt.Println(e.ID, "by", e.By, "asks:", question.Text)
		}
		fmt.Println("unaltered:", e.BodyHash() == e.ContentHash)
	}
	// Output:
	// 0 bad lines
	// Q1 by AC1 asks: Does the cache help?
	// unaltered: true
}
