package record_test

import (
	"fmt"

	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/record"
)

// Compute the verdicts of a study from its log.
func Example() {
	// A real program reads this text from claimset/STUDY/lab/lab.jsonl.
	study := labtest.Begin("0.21")
	study.Add(event.Header{ID: "PL1"}, `{}`)
	study.Run(event.Header{ID: "RN1"}, `{}`, `[{"variable": "gain", "value": 2}]`)
	text := event.Lines(study.Main.Events)

	r := record.Of(record.ParseLog("", text).Events)
	for _, test := range r.Tests() {
		for _, v := range test.Verdicts() {
			fmt.Println(record.Body[event.Hypothesis](r, v.Hypothesis).Statement)
			fmt.Println(v.Outcome, "under", test.ID(), "by", event.IDs(test.Runs))
		}
	}
	// Output:
	// The cache saves more than a second.
	// supported under PL1 by [RN1]
}
