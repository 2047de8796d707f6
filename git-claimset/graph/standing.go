package graph

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A Review is the outcome of the independent checks of an event.
type Review string

// The states of review.
const (
	Unchecked Review = "unchecked"
	Checked   Review = "checked"
	// NeedsRevalidation means that only an earlier version was confirmed.
	NeedsRevalidation Review = "needs_revalidation"
	// Contested means that a dispute of it is open.
	Contested Review = "contested"
)

// A Standing says how far an event can be relied on.
type Standing struct {
	ID     event.ID `json:"id"`
	Review Review   `json:"review"`
	// Fallen is what is wrong with the event itself; AtRisk, with what it depends on.
	Fallen []Cause `json:"fallen,omitempty"`
	AtRisk []Cause `json:"at_risk,omitempty"`
	Stale  []Cause `json:"stale,omitempty"`
	// BasisChanged is set only for a decision.
	BasisChanged []Cause `json:"basis_changed,omitempty"`
}

// A Mark is the printed label of a kind of problem.
type Mark string

// The marks.
const (
	MarkContested    Mark = "contested"
	MarkFallen       Mark = "fallen"
	MarkAtRisk       Mark = "at risk"
	MarkStale        Mark = "stale"
	MarkBasisChanged Mark = "basis changed"
	MarkCorrected    Mark = "corrected since its check"
	MarkChallenged   Mark = "challenged"
)

// Marks returns the kinds of problem that the event has.
func (s Standing) Marks() []Mark {
	var marks []Mark
	for _, c := range s.concerns() {
		marks = append(marks, c.Mark)
	}
	return marks
}

// Standing returns the standing of an event of any type.
func (g *Graph) Standing(id event.ID) Standing {
	id = g.node(id)
	s := Standing{ID: id, Fallen: g.Fallen(id), AtRisk: g.AtRisk(id), Stale: g.Stale(id)}
	s.Review, _ = g.review(id)
	if id.Type() == event.TypeDecision {
		s.BasisChanged = g.basisChanged(id)
	}
	return s
}

// review returns the state of review, with the check that gives it.
func (g *Graph) review(id event.ID) (Review, *event.Event) {
	r := g.Record
	review, by := Unchecked, (*event.Event)(nil)
	for _, e := range g.checksOf(id) {
		switch check := event.As[event.Check](e); {
		case record.IsOpenDispute(e):
			return Contested, e
		case check.Outcome != event.Confirmed || r.Before(e.ID, r.Root(id)):
		case r.Before(id, e.ID):
			review, by = Checked, e
		case review != Checked:
			review, by = NeedsRevalidation, e
		}
	}
	return review, by
}

// A Finding is a status that gives a hypothesis an outcome, with its strength.
type Finding struct {
	Standing
	Hypothesis event.ID       `json:"hypothesis"`
	Outcome    event.Standing `json:"outcome"`
	Plan       event.ID       `json:"plan,omitempty"` // empty unless it is a verdict

	// Rank is that of the best evidence from the study itself. External says that
	// a third party's source is cited too.
	Rank     Rank `json:"rank"`
	External bool `json:"external"`
	// Lines counts the groups of evidence that share no run, data or source.
	Lines  int    `json:"independent_lines"`
	Reruns Reruns `json:"reruns"`
}

// Findings returns the findings that have not been replaced, in the order of the log.
func (g *Graph) Findings() []Finding {
	var findings []Finding
	for _, e := range g.findings() {
		findings = append(findings, *g.Finding(e.ID))
	}
	return findings
}

// Finding returns the finding that id is a version of, or nil if id gives no outcome.
func (g *Graph) Finding(id event.ID) *Finding {
	status := event.As[event.Status](g.Record.Latest(id))
	if status == nil || !status.To.IsOutcome() {
		return nil
	}
	f := &Finding{Standing: g.Standing(id), Hypothesis: g.node(status.Target), Outcome: status.To, Plan: status.Plan}
	g.setStrength(f, status)
	return f
}

func (g *Graph) findings() []*event.Event {
	return slices.DeleteFunc(g.Record.Current(event.TypeStatus), func(e *event.Event) bool { return !g.isFinding(e) })
}

func (g *Graph) isFinding(e *event.Event) bool {
	status := event.As[event.Status](e)
	return status != nil && status.To.IsOutcome() && g.Successor(e.ID) == ""
}

// Successor returns the status that replaces a finding, or "". A verdict is replaced
// only by the verdict of its plan's repeat. An outcome without a plan is replaced
// by the next outcome without a plan.
func (g *Graph) Successor(id event.ID) event.ID {
	unplanned := func(e *event.Event) bool {
		status := event.As[event.Status](e)
		return status != nil && status.Plan == "" && status.To.IsOutcome()
	}
	if e := g.Record.Latest(id); unplanned(e) {
		statuses := g.Record.Statuses(event.As[event.Status](e).Target)
		later := statuses[slices.Index(statuses, e)+1:]
		if i := slices.IndexFunc(later, unplanned); i >= 0 {
			return later[i].ID
		}
	} else if status := event.As[event.Status](e); status != nil {
		return g.repeatVerdict(status)
	}
	return ""
}

// Decisions returns the standing of each decision, in the order of the log.
func (g *Graph) Decisions() []Standing {
	var standings []Standing
	for _, e := range g.Record.Current(event.TypeDecision) {
		standings = append(standings, g.Standing(e.ID))
	}
	return standings
}
