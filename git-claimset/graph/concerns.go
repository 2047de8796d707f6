package graph

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
)

// A Concern is a finding or decision that needs a review or a second look.
type Concern struct {
	ID     event.ID `json:"id"`
	Mark   Mark     `json:"mark"`
	Causes []Cause  `json:"causes"`
	// LookedAt is the note, check, decision or correction that has dealt with it
	// since the last of its causes, if there is one.
	LookedAt event.ID `json:"looked_at,omitempty"`
}

// Why gives the first few causes.
func (c Concern) Why() string {
	const shown = 3
	var texts []string
	for _, cause := range c.Causes[:min(len(c.Causes), shown)] {
		texts = append(texts, cause.Text)
	}
	if len(c.Causes) > shown {
		texts = append(texts, "and more")
	}
	return strings.Join(texts, "; ")
}

func (c Concern) String() string {
	text := string(c.ID) + " " + string(c.Mark) + ": " + c.Why()
	if c.LookedAt != "" {
		text += " (looked at in " + string(c.LookedAt) + ")"
	}
	return text
}

func (s Standing) concerns() []Concern {
	own := MarkFallen
	if s.Review == Contested {
		own = MarkContested
	}
	return slices.DeleteFunc([]Concern{
		{ID: s.ID, Mark: own, Causes: s.Fallen},
		{ID: s.ID, Mark: MarkAtRisk, Causes: s.AtRisk},
		{ID: s.ID, Mark: MarkStale, Causes: s.Stale},
		{ID: s.ID, Mark: MarkBasisChanged, Causes: s.BasisChanged},
	}, func(c Concern) bool { return len(c.Causes) == 0 })
}

// An Assessment is the standing of a whole study.
type Assessment struct {
	Findings []Finding `json:"findings"`
	Concerns []Concern `json:"concerns"`
}

// Assess returns the findings, and the concerns about them, planned
// estimates and decisions.
func (g *Graph) Assess() Assessment {
	a := Assessment{Findings: g.Findings()}
	for _, f := range a.Findings {
		a.Concerns = append(a.Concerns, g.concerns(f.Standing)...)
		var causes []Cause
		for _, rerun := range f.Reruns {
			if rerun.Challenges() {
				causes = append(causes, causef(rerun.Run, rerun.Run, "does not agree with %s", rerun.Of))
			}
		}
		if len(causes) > 0 {
			a.Concerns = append(a.Concerns, Concern{ID: f.ID, Mark: MarkChallenged, Causes: causes})
		}
	}
	for _, s := range slices.Concat(g.untestedWithPremises(), g.estimates(), g.Decisions()) {
		a.Concerns = append(a.Concerns, g.concerns(s)...)
	}
	if len(a.Concerns) > 0 {
		followUps := g.followUps()
		for i, c := range a.Concerns {
			a.Concerns[i].LookedAt = g.firstFollowUp(c, followUps[c.ID])
		}
	}
	return a
}

func (g *Graph) concerns(s Standing) []Concern {
	concerns := s.concerns()
	if review, check := g.review(s.ID); review == NeedsRevalidation {
		cause := causef(check.ID, s.ID, "confirmed an earlier version")
		concerns = append(concerns, Concern{ID: s.ID, Mark: MarkCorrected, Causes: []Cause{cause}})
	}
	return concerns
}

// followUps returns, for each event, the notes, checks and decisions that refer to it.
func (g *Graph) followUps() map[event.ID][]*event.Event {
	followUps := map[event.ID][]*event.Event{}
	for _, t := range []event.Type{event.TypeNote, event.TypeCheck, event.TypeDecision} {
		for _, e := range g.Record.Current(t) {
			if _, _, isLink := convention.LinkIn(e); isLink {
				continue
			}
			for _, ref := range event.Refs(e.Body()) {
				// A decision that is prompted by an event does not review it.
				if id := g.node(ref.ID); ref.Field != "prompted_by" {
					followUps[id] = append(followUps[id], e)
				}
			}
		}
	}
	return followUps
}

// firstFollowUp returns the first event that deals with all of a concern's causes, or "".
func (g *Graph) firstFollowUp(c Concern, followUps []*event.Event) event.ID {
	if c.Mark == MarkContested {
		return "" // only a resolution ends a dispute
	}
	if e := g.Record.Get(c.ID); e.Supersedes != "" {
		followUps = append(slices.Clip(followUps), e)
	}
	for _, e := range followUps {
		// The log does not say when a file changed, so a follow-up must name the new hash.
		missed := func(cause Cause) bool {
			return !g.Record.Before(cause.Since, e.ID) || !strings.Contains(string(e.Raw), canon.Short(cause.Hash))
		}
		if !slices.ContainsFunc(c.Causes, missed) {
			return e.ID
		}
	}
	return ""
}
