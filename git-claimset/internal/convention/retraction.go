package convention

import (
	"strings"

	"claimset/git-claimset/event"
)

const retractionPrefix = "Retracted: "

// A Retraction withdraws a faulty run. It is stored as a decision whose text begins
// with "Retracted: ", and which affects only that run.
type Retraction struct {
	Run event.ID `json:"run"`
	Why string   `json:"why"`
}

// Body returns the decision that records the retraction.
func (r Retraction) Body() *event.Decision {
	return &event.Decision{Text: retractionPrefix + r.Why, Affects: []event.ID{r.Run}}
}

// RetractionIn returns the retraction that e records, if it records one.
func RetractionIn(e *event.Event) (r Retraction, ok bool) {
	d := event.As[event.Decision](e)
	if d == nil || len(d.Affects) != 1 || d.Affects[0].Type() != event.TypeRun {
		return Retraction{}, false
	}
	why, ok := strings.CutPrefix(d.Text, retractionPrefix)
	return Retraction{d.Affects[0], why}, ok
}
