package record

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
)

// A Retraction is a decision that withdraws a faulty run. The run stays in the
// record, and still counts as its plan's attempt.
type Retraction struct {
	Decision event.ID `json:"decision"`
	convention.Retraction
}

// Retract returns the body of the decision that retracts a run.
func Retract(run event.ID, why string) *event.Decision {
	return convention.Retraction{Run: run, Why: why}.Body()
}

// Retractions returns the retractions in force, by run.
func (r *Record) Retractions() map[event.ID]Retraction {
	all := map[event.ID]Retraction{}
	for _, e := range r.Current(event.TypeDecision) {
		if retraction, ok := convention.RetractionIn(e); ok {
			all[retraction.Run] = Retraction{e.ID, retraction}
		}
	}
	return all
}
