package concern

import (
	"fmt"
	"time"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A Study is what concerns are found from. Only Record is required.
type Study struct {
	Record *record.Record
	// Logs, of which Record is a view, give the receipts and the agents' open logs.
	Logs *record.Logs
	// Others are the logs of the repository's studies, by name. Logs may be among them.
	Others map[string]*record.Logs
	// Code compares commits. If it is also a [Commits], scripts are looked up in them.
	Code record.Code
	// Attempts are the confirmatory runs that have started and are not recorded.
	Attempts []record.Attempt
	// Now tells a lost attempt from one that is still running. If it is zero, the
	// time of the record's last event is used.
	Now time.Time
}

// Commits looks into the project's commits.
type Commits interface {
	// Lacks reports whether the commit is known, and has no file at path.
	Lacks(commit, path string) bool
	// Missing reports whether there is a repository, and the commit is not in it.
	Missing(commit string) bool
}

// testChecks are run for each planned test, and studyChecks once.
var (
	testChecks = []func(*finder, *test){
		(*finder).claimChanged,
		(*finder).planChanged,
		(*finder).armsSwapped,
		(*finder).recoded,
		(*finder).inherited,
		(*finder).dataDiffers,
		(*finder).answerKnown,
		(*finder).narrowedBetweenRuns,
		(*finder).testedAgain,
		(*finder).recordedLate,
		(*finder).unreadRuns,
		(*finder).rehearsedInstead,
		(*finder).codeDiffers,
		(*finder).commandDiffers,
		(*finder).foreignResults,
		(*finder).ruleDiffers,
		(*finder).lenientAlpha,
		(*finder).fewerUnits,
		(*finder).sameSourceTwice,
		(*finder).notReproduced,
		(*finder).contradictedLater,
		(*finder).outcomeReplaced,
		(*finder).approvals,
		(*finder).rejectedInOtherWords,
		(*finder).rejectionLifted,
		(*finder).disputes,
		(*finder).lostAttempts,
		(*finder).knownProblems,
		(*finder).orderUnproven,
		(*finder).withheldTests,
	}
	studyChecks = []func(*finder){
		(*finder).headlines,
	}
)

// Find returns the concerns about the tests and hypotheses of s.Record.
func Find(s Study) *Report { return find(s, func(*record.Test) bool { return true }) }

// FindAll is like Find for the main log, which s.Record must be, and then adds a
// report for the tests in each open log of an agent or a contributor.
func FindAll(s Study) Reports {
	reports := Reports{Find(s)}
	if s.Logs == nil {
		return reports
	}
	for _, log := range s.Logs.Unmerged() {
		s.Record = s.Logs.View(log.Name)
		reports = append(reports, find(s, func(t *record.Test) bool { return s.Record.Owns(t.ID()) }))
	}
	return reports
}

func find(s Study, wanted func(*record.Test) bool) *Report {
	f := newFinder(s)
	for _, t := range f.tests {
		if !wanted(t.Test) {
			continue
		}
		f.report.Tests = append(f.report.Tests, t.Test)
		f.checkTest(t)
	}
	if s.Record.Log == "" || len(f.report.Tests) == len(f.tests) {
		for _, check := range studyChecks {
			check(f)
		}
	}
	return f.finish()
}

// A finder collects the concerns about one record.
type finder struct {
	Study
	*index
	report *Report
	found  []*Concern
	draft  *run // a run that is about to start, if that is what is being checked
}

func newFinder(s Study) *finder {
	report := &Report{Record: s.Record, byPlan: map[event.ID]List{}, turns: map[testOf]Turn{}, headlines: map[event.ID]Headline{}}
	f := &finder{Study: s, index: newIndex(s), report: report}
	report.index = f.index
	return f
}

// toCome reports whether a test has not been run, or is about to start.
func (f *finder) toCome(t *test) bool { return len(t.runs) == 0 || t.runs[0] == f.draft }

func (f *finder) checkTest(t *test) {
	for _, check := range testChecks {
		check(f, t)
	}
}

// add records a concern about t, which may be nil. Nothing is serious about a void
// plan, whose verdict is set aside, or about one that has not been run.
func (f *finder) add(t *test, level Level, code Code, events []event.ID, format string, args ...any) *Concern {
	c := &Concern{Code: code, Level: level, Message: fmt.Sprintf(format, args...)}
	if t != nil {
		c.Plan, events = t.ID(), append([]event.ID{t.ID()}, events...)
		if c.pending = level == Serious && len(t.runs) == 0; c.pending || t.void != nil {
			c.Level = Note
		}
	}
	listed := make(map[event.ID]bool, len(events)) // thousands of runs may have read a test's data
	for _, id := range events {
		if id != "" && !listed[id] {
			listed[id], c.Events = true, append(c.Events, id)
		}
	}
	f.found = append(f.found, c)
	return c
}

func (f *finder) finish() *Report {
	r := f.report
	for _, c := range f.found {
		r.All = append(r.All, *c)
	}
	r.All.Sort()
	for _, c := range r.All {
		r.byPlan[c.Plan] = append(r.byPlan[c.Plan], c)
	}
	return r
}

// about limits c to one hypothesis.
func (c *Concern) about(hypothesis event.ID) *Concern {
	c.Hypothesis = hypothesis
	return c
}

// try sets the advice for the writer.
func (c *Concern) try(format string, args ...any) { c.advice = fmt.Sprintf(format, args...) }

func ids(all ...event.ID) []event.ID { return all }

func seriousIf(condition bool) Level {
	if condition {
		return Serious
	}
	return Note
}
