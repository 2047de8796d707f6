package page

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
)

// evidence is the graph's assessment of the record. It does not depend on the
// budget, so it is computed once.
type evidence struct {
	findings map[event.ID]*graph.Finding // by status
	concerns []graph.Concern
}

func assess(g *graph.Graph) evidence {
	assessment := g.Assess()
	e := evidence{findings: map[event.ID]*graph.Finding{}, concerns: assessment.Concerns}
	for _, f := range assessment.Findings {
		e.findings[f.ID] = &f
	}
	return e
}

// finding returns the finding that a status reports, or nil. Status may be nil.
func (e evidence) finding(status *event.Event) *graph.Finding {
	if status == nil {
		return nil
	}
	return e.findings[status.ID]
}
