package page

import (
	"cmp"
	"slices"

	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/runtable"
)

// maxUnfolded is the most runs, or results, that are shown unfolded.
const maxUnfolded = 40

// A run is a run with its results and figures.
type run struct {
	entry
	Body          *event.Run // nil if it is withheld
	Unfolded      bool
	Results       int
	Withheld      int // of the results
	Table         table
	Figures       list[figure]
	Data, Outputs list[event.File]
}

// runs returns the runs in the order of the log. If not all fit, it prefers
// confirmatory runs, and then the latest.
func (p *page) runs() list[run] {
	r := p.Record
	var tests, others []*event.Event
	results := 0
	for _, e := range slices.Backward(r.All(event.TypeRun)) {
		results += len(r.Results(e.ID))
		if body := event.As[event.Run](e); body != nil && body.Label == event.Confirmatory {
			tests = append(tests, e)
		} else {
			others = append(others, e)
		}
	}
	chosen := first(append(tests, others...), p.budget.items())
	limit := p.resultsPerRun(chosen.Items)
	runs := take(chosen.Items, len(chosen.Items), func(e *event.Event) run { return p.run(e, limit) })
	runs.More = chosen.More
	slices.SortFunc(runs.Items, func(a, b run) int { return cmp.Compare(r.Position(a.ID), r.Position(b.ID)) })
	for i, run := range runs.Items {
		unfold := results <= maxUnfolded || run.Results <= maxUnfolded && (len(run.Figures.Items) > 0 || slices.Contains(tests, run.Event))
		runs.Items[i].Unfolded = unfold && len(runs.Items) <= maxUnfolded
	}
	return runs
}

// resultsPerRun returns how many results any one run may show.
func (p *page) resultsPerRun(runs []*event.Event) int {
	for limit := p.budget.results() / 10; ; limit = limit * 3 / 4 {
		shown := 0
		for _, e := range runs {
			shown += min(len(p.Record.Results(e.ID)), limit)
		}
		if shown <= p.budget.results() {
			return limit
		}
	}
}

func (p *page) run(e *event.Event, limit int) run {
	results, _ := p.Record.Candidates([]*event.Event{e})
	shown := run{entry: p.entry(e), Body: event.As[event.Run](e), Results: len(p.Record.Results(e.ID))}
	shown.Withheld = shown.Results - len(results)
	shown.Table = tableOf(take(results, limit, func(c decision.Candidate) *cell {
		return &cell{Observation: c.Observation, ID: c.ID, Anchor: p.anchor(c.ID)}
	}))
	if shown.Body != nil {
		shown.Figures = p.figures.of(e.ID, shown.Body.Outputs)
		shown.Data, shown.Outputs = first(shown.Body.Data, p.budget.details()), first(shown.Body.Outputs, p.budget.details())
	}
	return shown
}

// Duration returns how long the run took, or "" if its times cannot be read.
func (r run) Duration() string {
	switch took, known := runtable.Duration(r.Body); {
	case !known:
		return ""
	case took == 0:
		return "under 1s"
	default:
		return took.String()
	}
}
