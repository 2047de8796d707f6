package verify_test

import (
	"fmt"
	"log"

	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/verify"
)

// Verify a record whose author says "supported" against the plan's rule.
func Example() {
	study := labtest.Begin("0.21")
	study.Add(event.Header{ID: "PL1"}, `{}`)
	study.Run(event.Header{ID: "RN1"}, `{}`, `[{"variable": "gain", "value": -1}]`)
	study.Add(event.Header{ID: "ST1"}, `{"to": "supported"}`)

	// A real program passes os.DirFS("claimset/STUDY/lab").
	report, err := verify.Lab(study.FS(), verify.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("valid:", report.OK)
	for _, v := range report.Errors {
		fmt.Println(v.Event, v)
	}
	// Output:
	// valid: false
	// ST1 [L17] the rule of PL1 gives not_supported for H1, not supported
}
