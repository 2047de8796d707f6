package page

import (
	"fmt"

	"claimset/git-claimset/event"
)

// A tally compares how much was explored with how much is claimed. It has a bar
// each for hypotheses, runs and results, starting with the part that claims rest on.
type tally []bar

type bar struct {
	What  string
	Total int
	Parts []part
}

type part struct {
	Kind     string // claimed, tested or explored
	What     string
	N        int
	X, Width string
}

func barOf(what string, parts ...part) bar {
	b := bar{What: what}
	for _, p := range parts {
		b.Total += p.N
	}
	share := func(n int) string { return fmt.Sprintf("%.2f%%", 100*float64(n)/float64(b.Total)) }
	before := 0
	for _, p := range parts {
		if p.N > 0 {
			p.X, p.Width = share(before), share(p.N)
			b.Parts, before = append(b.Parts, p), before+p.N
		}
	}
	return b
}

func (p *page) tally() tally {
	r := p.Record
	// outcomes holds each hypothesis that has one, and whether a planned test gave it.
	outcomes, cited := map[event.ID]bool{}, map[event.ID]bool{}
	for _, e := range r.Current(event.TypeStatus) {
		status := event.As[event.Status](e)
		if status == nil {
			continue
		}
		if delete(outcomes, r.Root(status.Target)); status.To.IsOutcome() {
			outcomes[r.Root(status.Target)] = status.Plan != ""
			for _, id := range status.Evidence {
				cited[id], cited[r.RunOf(id)] = true, true
			}
		}
	}

	for _, t := range r.Tests() {
		if t.Void() != nil {
			continue
		}
		estimates, _ := t.Estimates()
		for _, e := range estimates {
			for _, row := range e.Rows {
				cited[row.ID], cited[r.RunOf(row.ID)] = true, true
			}
		}
	}

	const claimed, tested, explored = 0, 1, 2
	var hypotheses, runs, results [3]int
	for _, e := range r.Current(event.TypeHypothesis) {
		switch planned, has := outcomes[r.Root(e.ID)]; {
		case planned:
			hypotheses[claimed]++
		case has:
			hypotheses[tested]++
		default:
			hypotheses[explored]++
		}
	}
	for _, e := range r.All(event.TypeRun) {
		kind := explored
		if run := event.As[event.Run](e); run != nil && run.Label == event.Confirmatory {
			kind = tested
		}
		count := func(counts *[3]int, id event.ID) {
			if cited[id] {
				counts[claimed]++
			} else {
				counts[kind]++
			}
		}
		count(&runs, e.ID)
		for _, result := range r.Results(e.ID) {
			count(&results, result.ID)
		}
	}
	divide := func(what string, n [3]int, names ...string) bar {
		return barOf(what, part{Kind: "claimed", What: names[claimed], N: n[claimed]},
			part{Kind: "tested", What: names[tested], N: n[tested]}, part{Kind: "explored", What: names[explored], N: n[explored]})
	}
	return tally{
		divide("Hypotheses", hypotheses, "decided by a planned test", "given an outcome without one", "open, revised or abandoned"),
		divide("Runs", runs, "cited for an outcome", "confirmatory, not cited", "exploratory, not cited"),
		divide("Results", results, "cited for an outcome", "from tests, not cited", "from exploration, not cited"),
	}
}
