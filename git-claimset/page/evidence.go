package page

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
)

// Evidence is what the graph makes of the record, whatever room the page has.
type evidence struct {
	findings map[event.ID]*graph.Finding // by status
	concerns []graph.Concern
}

func weigh(g *graph.Graph) evidence {
	assessment := g.Assess()
	e := evidence{findings: map[event.ID]*graph.Finding{}, concerns: assessment.Concerns}
	for _, f := range assessment.Findings {
		e.findings[f.ID] = &f
	}
	return e
}

// finding returns the strength of a status, which may be nil, if it is a finding.
func (e evidence) finding(status *event.Event) *graph.Finding {
	if status == nil {
		return nil
	}
	return e.findings[status.ID]
}
