package concern

import (
	"fmt"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A Report holds the concerns about a record.
type Report struct {
	Record *record.Record
	Tests  []*record.Test // those that were checked
	All    List

	index     *index
	byPlan    map[event.ID]List
	turns     map[testOf]Turn
	headlines map[event.ID]Headline // by the first ID of the hypothesis
}

// Reports are the reports on each log of a study, the main log's first.
type Reports []*Report

// All returns the concerns of every report.
func (reports Reports) All() List {
	var all List
	for _, r := range reports {
		all = append(all, r.All...)
	}
	all.Sort()
	return all
}

// OfPlan returns the concerns about a test, given the version that decides it.
func (r *Report) OfPlan(plan event.ID) List { return r.byPlan[plan] }

// OfHypothesis returns the concerns about a hypothesis that belong to no test.
func (r *Report) OfHypothesis(h event.ID) List {
	return slices.DeleteFunc(slices.Clone(r.byPlan[""]), func(c Concern) bool { return !r.Record.Same(c.Hypothesis, h) })
}

// RunsBefore returns the study's runs, in any of its logs, that came before a deciding run.
func (r *Report) RunsBefore(deciding event.ID) (earlier []event.ID) {
	first := r.index.runByID[deciding]
	for _, e := range r.Record.All(event.TypeRun) {
		if e.Withheld() && r.Record.Before(e.ID, deciding) {
			earlier = append(earlier, e.ID)
		}
	}
	for _, other := range r.index.runs {
		if first != nil && other.from.study == "" && other.precedesRun(first) {
			earlier = append(earlier, other.ID)
		}
	}
	return earlier
}

// RunsElsewhere counts the runs of other studies that came before a deciding run.
func (r *Report) RunsElsewhere(deciding event.ID) (n int) {
	first := r.index.runByID[deciding]
	for _, other := range r.index.runs {
		if first != nil && other.from.study != "" && other.precedesRun(first) {
			n++
		}
	}
	return n
}

// testOf names one hypothesis of one test.
type testOf struct{ plan, hypothesis event.ID }

// A Turn says which test of a claim one was, among all those in the repository
// that have been run. It is zero for a test that has not.
type Turn struct {
	Number int `json:"number"`
	Of     int `json:"of"`
}

func (t Turn) String() string { return fmt.Sprintf("test %d of %d", t.Number, t.Of) }

// Turn returns which test of a hypothesis, as the plan names it, the plan was.
func (r *Report) Turn(plan, hypothesis event.ID) Turn { return r.turns[testOf{plan, hypothesis}] }

// A Headline is what a view should say first of a hypothesis.
type Headline struct {
	// Standing is that of the latest status, unless that contradicts the verdict of
	// a planned test. It is then the verdict, and Overruled is the status.
	Standing  event.Standing
	Overruled *event.Event
	// Words is the version of the hypothesis that Standing applies to. If it has
	// been reworded since, Untested is the latest version.
	Words, Untested *event.Event
	// Serious counts the serious concerns about the hypothesis and its tests.
	Serious int
}

// Headline returns the headline of a hypothesis.
func (r *Report) Headline(h event.ID) Headline { return r.headlines[r.Record.Root(h)] }
