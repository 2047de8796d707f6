package page

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/report"
)

// An answer is the first section: each question with the status of its hypotheses.
type answer struct {
	Questions list[*question]
	// Unplaced holds the hypotheses whose question is withheld or not shown.
	Unplaced       []*hypothesis
	MoreHypotheses int
	Concerns       list[graph.Concern]
	Disputes       list[*event.Event]
}

type question struct {
	entry
	Hypotheses  []*hypothesis
	Estimations []*test
}

type hypothesis struct {
	entry
	Body  *event.Hypothesis // nil if it is withheld
	Badge badge
	// Tested is the version that the standing applies to, if it has been reworded since.
	Tested   *event.Event
	Cautions list[report.Concern]
	// Rulings begins with the one that stands, and ends with those that are void.
	Rulings []ruling
	// Statuses holds the findings that no ruling reports, and the latest status.
	Statuses list[status]
}

type status struct {
	*event.Status
	ID, Anchor event.ID
	// Why is the rationale, unless that may repeat what was withheld.
	Why     string
	Finding *graph.Finding
}

func (p *page) answer() answer {
	r := p.Record
	questions := map[event.ID]*question{}
	a := answer{Questions: take(r.Current(event.TypeQuestion), p.budget.items(), func(e *event.Event) *question {
		questions[r.Root(e.ID)] = &question{entry: p.entry(e)}
		return questions[r.Root(e.ID)]
	})}
	for _, t := range p.Tests.Items {
		if q := questions[r.Root(t.Test.Plan.Question)]; q != nil && t.Estimation != nil {
			q.Estimations = append(q.Estimations, t)
		}
	}
	hypotheses := take(r.Current(event.TypeHypothesis), 2*p.budget.items(), p.hypothesis)
	a.Concerns, a.Disputes = first(p.concerns, p.budget.details()), first(p.Record.OpenDisputes(), p.budget.details())
	a.MoreHypotheses = hypotheses.More
	for _, h := range hypotheses.Items {
		if h.Body != nil && questions[r.Root(h.Body.Question)] != nil {
			q := questions[r.Root(h.Body.Question)]
			q.Hypotheses = append(q.Hypotheses, h)
		} else {
			a.Unplaced = append(a.Unplaced, h)
		}
	}
	return a
}

func (p *page) hypothesis(e *event.Event) *hypothesis {
	r, headline := p.Record, p.Concerns.Headline(e.ID)
	h := &hypothesis{entry: p.entry(e), Body: event.As[event.Hypothesis](e), Cautions: p.cautions(p.Concerns.OfHypothesis(e.ID))}
	p.hypotheses[r.Root(e.ID)] = h
	if headline.Untested != nil {
		h.Tested = headline.Words
	}
	for _, t := range slices.Backward(p.Tests.Items) {
		for _, ruling := range t.Rulings {
			if r.Same(ruling.Hypothesis, e.ID) {
				h.Rulings = append(h.Rulings, ruling)
			}
		}
	}
	slices.SortStableFunc(h.Rulings, func(a, b ruling) int { return a.rank(headline.Standing) - b.rank(headline.Standing) })

	_, latest := r.Standing(e.ID)
	h.Badge = p.headlineBadge(h, headline.Standing, latest)
	statuses := slices.DeleteFunc(r.Statuses(e.ID), func(e *event.Event) bool {
		reports := func(r ruling) bool { return r.Recorded == e && r.Result() == event.As[event.Status](e).To }
		return e != latest && p.finding(e) == nil || slices.ContainsFunc(h.Rulings, reports)
	})
	h.Statuses = take(statuses, p.budget.details(), func(e *event.Event) status {
		s := status{Status: event.As[event.Status](e), ID: e.ID, Anchor: p.anchor(e.ID), Finding: p.finding(e)}
		if !p.repeatsWithheld(e) {
			s.Why = s.Rationale
		}
		return s
	})
	for i, ruling := range h.Rulings {
		// Leave out the marks that the hypothesis already shows above its rulings.
		h.Rulings[i].Badge.Marks = slices.DeleteFunc(slices.Clone(ruling.Badge.Marks), func(m mark) bool { return slices.Contains(h.Badge.Marks, m) })
		if ruling.Recorded != nil {
			h.Rulings[i].Anchor = p.anchor(ruling.Recorded.ID)
		}
	}
	return h
}

// standing returns the ruling that gives a hypothesis its standing, or nil.
func (h *hypothesis) standing(standing event.Standing) *ruling {
	if len(h.Rulings) > 0 && h.Rulings[0].rank(standing) == 0 {
		return &h.Rulings[0]
	}
	return nil
}

// headlineBadge returns the badge of a hypothesis whose latest status, which may be
// nil, is given.
func (p *page) headlineBadge(h *hypothesis, standing event.Standing, latest *event.Event) badge {
	b, own := p.badge(standing, false, false), p.Concerns.OfHypothesis(h.ID)
	if ruling := h.standing(standing); ruling != nil {
		b = p.badge(standing, false, ruling.Badge.Tone == toneDoubtful || len(own.Serious()) > 0)
		b.mark(ruling.Badge.Marks...)
	} else if status := event.As[event.Status](latest); status != nil && status.To == standing {
		if b = p.statusBadge(status); b.Tone == toneVoid {
			b.mark(mark{"void", "bad", p.href(status.Plan)})
		}
		b.mark(p.changeMarks(own, latest.ID)...)
	}
	return b
}
