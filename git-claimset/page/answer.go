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

// An entry is an event with its HTML id.
type entry struct {
	*event.Event
	Anchor event.ID
}

func (p *page) entry(e *event.Event) entry { return entry{e, p.anchor(e.ID)} }

type question struct {
	entry
	Hypotheses  []*hypothesis
	Estimations []*test
}

type hypothesis struct {
	entry
	Body     *event.Hypothesis // nil if it is withheld
	Standing event.Standing
	// Tested is the version that Standing applies to, if it has been reworded since.
	Tested   *event.Event
	Cautions list[report.Concern]
	Rulings  []ruling
	// Statuses holds the findings that no ruling reports, and the latest status.
	Statuses list[status]
}

type status struct {
	*event.Status
	ID      event.ID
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
	h := &hypothesis{entry: p.entry(e), Body: event.As[event.Hypothesis](e)}
	for _, t := range p.Tests.Items {
		for _, ruling := range t.Rulings {
			if p.Record.Same(ruling.Hypothesis, e.ID) {
				h.Rulings = append(h.Rulings, ruling)
			}
		}
	}
	_, latest := p.Record.Standing(e.ID)
	headline := p.Concerns.Headline(e.ID)
	if h.Standing, h.Cautions = headline.Standing, p.cautions(p.Concerns.OfHypothesis(e.ID)); headline.Untested != nil {
		h.Tested = headline.Words
	}
	statuses := slices.DeleteFunc(p.Record.Statuses(e.ID), func(e *event.Event) bool {
		reports := func(r ruling) bool { return r.Recorded == e && r.Result() == event.As[event.Status](e).To }
		return e != latest && p.finding(e) == nil || slices.ContainsFunc(h.Rulings, reports)
	})
	h.Statuses = take(statuses, p.budget.details(), func(e *event.Event) status {
		return status{event.As[event.Status](e), e.ID, p.finding(e)}
	})
	return h
}
