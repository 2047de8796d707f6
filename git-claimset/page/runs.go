package page

import (
	"cmp"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/internal/runtable"
	"claimset/git-claimset/record"
)

const (
	// maxUnfolded is the most runs, or results, that are shown unfolded.
	maxUnfolded = 40
	// maxListed is the most exploratory runs that are listed one by one below their
	// table. If there are more, a run is shown when a link leads to it.
	maxListed = 12
)

// runs is the section about the runs.
type runs struct {
	list[run]
	Exploration *exploration // nil unless there are several exploratory runs
}

// A run is a run with its results and figures.
type run struct {
	entry
	Body               *event.Run // nil if it is withheld
	Name               string
	Retraction         *record.Retraction
	Unfolded, OnDemand bool
	Results            int
	Withheld, More     int // of the results
	comparison
	Tables        []table
	Curves        curves
	Figures       list[figure]
	Data, Outputs list[file]
}

// A file is a run's data or output, with its address if it has one.
type file struct {
	event.File
	Href string
}

// runs returns the runs in the order of the log. If not all fit, it prefers
// confirmatory runs, and then the latest.
func (p *page) runs() (section runs) {
	r := p.Record
	var tests, others []*event.Event
	results := 0
	for _, e := range slices.Backward(r.All(event.TypeRun)) {
		results += len(r.Results(e.ID))
		if body := event.As[event.Run](e); body == nil || body.Label == event.Confirmatory {
			tests = append(tests, e)
		} else {
			others = append(others, e)
		}
	}
	chosen := first(slices.Concat(tests, others), p.budget.items())
	limit := p.resultsPerRun(chosen.Items)
	section.list = take(chosen.Items, len(chosen.Items), func(e *event.Event) run {
		isTest := slices.Contains(tests, e)
		shown := p.run(e, limit, isTest || len(others) == 1)
		shown.OnDemand = !isTest && len(others) > maxListed
		short := results <= maxUnfolded || shown.Results <= maxUnfolded && (len(shown.Figures.Items) > 0 || isTest)
		shown.Unfolded = shown.OnDemand || (short || isTest && len(shown.Sentences) > 0) && len(tests) <= maxUnfolded
		return shown
	})
	section.More = chosen.More
	slices.SortFunc(section.Items, func(a, b run) int { return cmp.Compare(r.Position(a.ID), r.Position(b.ID)) })
	if len(others) > 1 {
		slices.Reverse(others)
		section.Exploration = p.exploration(others)
	}
	return section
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

// run describes a run with at most limit of its results. A withheld run has none,
// even if their events were left in the record.
func (p *page) run(e *event.Event, limit int, withCurves bool) run {
	shown := run{entry: p.entry(e), Body: event.As[event.Run](e), Results: len(p.Record.Results(e.ID))}
	if shown.Body == nil {
		shown.Withheld = shown.Results
		return shown
	}
	if retraction, ok := p.retractions[e.ID]; ok {
		shown.Retraction = &retraction
	}
	shown.Name = convention.RunName(shown.Body)
	results, _ := p.Record.Candidates([]*event.Event{e})
	shown.Withheld, shown.More = shown.Results-len(results), max(len(results)-limit, 0)
	if len(contrastsOf(shown.Body)) > 0 { // a comparison comes last, and matters most
		results = results[shown.More:]
	}
	shown.comparison, shown.Tables = p.arrange(shown.Body, first(results, limit).Items)
	if withCurves {
		shown.Curves = p.curves(runtable.Of(p.Record, []*event.Event{e}))
	}
	shown.Figures = p.figures(e.ID, shown.Body.Outputs)
	shown.Data = take(shown.Body.Data, p.budget.details(), func(f event.File) file { return file{File: f} })
	most := p.budget.details()
	if p.site != nil {
		most = p.budget.results()
	}
	shown.Outputs = take(shown.Body.Outputs, most, func(f event.File) file {
		if p.site == nil || p.outputs.whyHidden(f.Hash) != "" {
			return file{File: f}
		}
		return file{f, p.site.OutputAddress(e.ID, f.Path)}
	})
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

// Parameters returns the run's parameters, with each option that the tool recorded
// for it as one more.
func (r run) Parameters() string {
	parameters := slices.Clone(r.Body.GivenParameters())
	options := parameters.Get(convention.ParamOptions).Object()
	parameters.Delete(convention.ParamOptions)
	parameters.Delete(convention.ParamName)
	return event.Pairs(append(parameters, options...))
}
