package page

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/concern"
	"claimset/git-claimset/report"
)

// The tones of an outcome that should not be taken at face value. Any other
// outcome has the tone of its own name, of which only supported is green.
const (
	toneVoid     = "void"
	toneDoubtful = "doubtful"
)

// A badge is a standing, together with what its reader must know at first sight.
type badge struct {
	Standing event.Standing
	Tone     string
	Marks    []mark
}

// A mark stands beside a verdict, and leads to the reason for it.
type mark struct{ Text, Tone, Href string }

// badge returns the badge of a standing. In a record that does not verify any
// outcome may be forged, so all are doubtful.
func (p *page) badge(standing event.Standing, void, doubtful bool) badge {
	b := badge{Standing: standing, Tone: string(standing)}
	if !standing.IsOutcome() {
		return b
	}
	if !p.Verified.OK {
		b.mark(mark{"the record does not verify", "bad", "#verification"})
	}
	if void {
		b.Tone = toneVoid
	} else if doubtful || !p.Verified.OK {
		b.Tone = toneDoubtful
	}
	return b
}

func (b *badge) mark(marks ...mark) {
	for _, m := range marks {
		if !slices.Contains(b.Marks, m) {
			b.Marks = append(b.Marks, m)
		}
	}
}

// changeMarks returns a mark for each event in the concerns that was corrected after
// the plan or status named by since.
func (p *page) changeMarks(concerns report.ConcernList, since event.ID) (marks []mark) {
	r := p.Record
	for _, c := range concerns {
		if c.Code != concern.ClaimChanged && c.Code != concern.PlanChanged {
			continue
		}
		for _, id := range c.Events {
			chain := r.Chain(id)
			if i := slices.IndexFunc(chain, func(e *event.Event) bool { return r.Before(since, e.ID) }); i > 0 {
				marks = append(marks, p.changeMark(chain[i]))
			}
		}
	}
	return marks
}

func (p *page) changeMark(correction *event.Event) mark {
	m := mark{Text: string(correction.Type) + " since reworded", Tone: "warn"}
	if correction.Type == event.TypePlan {
		m.Text = "plan since corrected"
	}
	if i := slices.IndexFunc(p.Corrections.Items, func(c change) bool { return c.To == correction.ID }); i >= 0 {
		m.Href = "#" + p.Corrections.Items[i].Anchor
	}
	return m
}

// statusBadge returns the badge of one status, whether or not it stands.
func (p *page) statusBadge(status *event.Status) badge {
	t := p.Record.Test(status.Plan)
	if t == nil {
		return p.badge(status.To, false, p.Concerns.Headline(status.Target).Serious > 0)
	}
	serious := slices.Concat(p.about(p.Concerns.OfPlan(t.ID()), status.Target), p.Concerns.OfHypothesis(status.Target)).Serious()
	return p.badge(status.To, t.Void() != nil, len(serious) > 0 || t.Obscured() && !t.Decided())
}

// about returns those of a test's concerns that bear on one of its hypotheses.
func (p *page) about(concerns report.ConcernList, hypothesis event.ID) report.ConcernList {
	return slices.DeleteFunc(slices.Clone(concerns), func(c report.Concern) bool {
		return c.Hypothesis != "" && !p.Record.Same(c.Hypothesis, hypothesis)
	})
}
