package concern

import (
	"fmt"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A Study is what concerns are found from. Only Record is required.
type Study struct {
	Record *record.Record
	// Logs, of which Record is a view, give the receipts and the agents' open logs.
	Logs *record.Logs
	// Others are the logs of the repository's other studies, by name.
	Others map[string]*record.Logs
	Code   record.Code
	// Attempts are the confirmatory runs that have started and are not recorded.
	Attempts []record.Attempt
}

// A Report holds the concerns about a study.
type Report struct {
	All List
}

// OfPlan returns the concerns about a test, given the version that decides it.
func (r *Report) OfPlan(plan event.ID) List {
	return slices.DeleteFunc(slices.Clone(r.All), func(c Concern) bool { return c.Plan != plan })
}

// A finder collects the concerns about one study.
type finder struct {
	Study
	found []*Concern
}

// A test is a planned test that is being checked.
type test struct{ *record.Test }

// testChecks are run for each planned test, and studyChecks once.
var (
	testChecks  = []func(*finder, *test){}
	studyChecks = []func(*finder){}
)

// Find returns the concerns about a study.
func Find(s Study) *Report {
	f, r := &finder{Study: s}, new(Report)
	for _, t := range s.Record.Tests() {
		for _, check := range testChecks {
			check(f, &test{t})
		}
	}
	for _, check := range studyChecks {
		check(f)
	}
	for _, c := range f.found {
		r.All = append(r.All, *c)
	}
	r.All.Sort()
	return r
}

// add records a concern about t, which may be nil.
func (f *finder) add(t *test, level Level, code Code, events []event.ID, format string, args ...any) *Concern {
	c := &Concern{Code: code, Level: level, Events: events, Message: fmt.Sprintf(format, args...)}
	if t != nil {
		c.Plan = t.ID()
	}
	f.found = append(f.found, c)
	return c
}
