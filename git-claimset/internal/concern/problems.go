package concern

import (
	"slices"
	"sort"
	"strings"
	"time"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// knownProblems repeats, beside the verdict, what the record itself says went wrong.
func (f *finder) knownProblems(t *test) {
	r := f.Record
	for _, e := range f.about(t.ID(), event.TypeDeviation) {
		if d := event.As[event.Deviation](e); r.Latest(e.ID) == e && t.Decides(d.Run) {
			f.add(t, Note, Deviation, ids(e.ID, d.Run), "%s records that %s departed from the plan: %s, because %s", e.ID, d.Run, quoteWhole(d.Text), quote(d.Reason))
		} else if later := record.Body[event.Deviation](r, e.ID); r.Root(e.ID) == e.ID && t.Decides(d.Run) && (later == nil || !t.Decides(later.Run)) {
			f.add(t, Note, Deviation, ids(e.ID, d.Run), "%s recorded that %s departed from the plan (%s), and %s took that back", e.ID, d.Run, quoteWhole(d.Text), r.Latest(e.ID).ID)
		}
	}
	f.rewrittenDeviations(t)
	for _, e := range t.Departures() {
		d, _ := record.DepartureIn(e)
		f.add(t, Note, Deviation, ids(e.ID), "%s records a departure from the plan: %s, because %s", e.ID, quote(d.Text), quote(d.Reason))
	}
	for _, run := range t.runs {
		f.retracted(t, run)
		f.restarted(t, run)
		if run.body.ExitStatus != event.Success && run != f.draft && run != t.lostRun() {
			f.add(t, Note, RunFailed, ids(run.ID), "%s ended as %s, and counts all the same", run.ID, run.body.ExitStatus)
		}
	}
	if _, complete := r.Candidates(t.Runs); t.Obscured() || !complete {
		f.add(t, Note, Unchecked, event.IDs(t.Runs), "a run or a result is withheld or absent, so this test cannot be checked in full")
	}
}

// rewrittenDeviations gives the first words of a deviation that was corrected. They may
// be the tool's own account of how a run left its plan.
func (f *finder) rewrittenDeviations(t *test) {
	r := f.Record
	for _, e := range f.about(t.ID(), event.TypeDeviation) {
		first, now := event.As[event.Deviation](e), record.Body[event.Deviation](r, e.ID)
		if r.Root(e.ID) == e.ID && now != nil && t.Decides(first.Run) && t.Decides(now.Run) && first.Text != now.Text {
			latest := r.Latest(e.ID).ID
			f.add(t, Note, Deviation, ids(e.ID, latest, first.Run), "%s corrects %s, which said: %s", latest, e.ID, quoteWhole(first.Text))
		}
	}
}

// restarted lists the restarts of an interrupted run. One that threw away results
// gave the test a second chance. So may any other, but clusters interrupt honest runs too.
func (f *finder) restarted(t *test, run *run) {
	if at := run.body.Facts().ReservedAt; at != "" {
		f.add(t, Note, Restarted, ids(run.ID), "%s took over an attempt that was reserved at %s; only the writer's clone shows that its command had never started", run.ID, at)
	}
	restarts := run.body.Facts().Restarts
	describe := func(r event.Restart) string { return strings.TrimSpace(r.Cell + " at " + string(r.At)) }
	if discarded := slices.DeleteFunc(slices.Clone(restarts), func(r event.Restart) bool { return !r.HadResults }); len(discarded) > 0 {
		f.add(t, Serious, Restarted, ids(run.ID), "%s was started again after it had written results: %s", run.ID, some(discarded, describe))
	} else if len(restarts) > 0 {
		f.add(t, Note, Restarted, ids(run.ID), "%s was interrupted, and had %s before results were written: %s; what it had printed by then is in its output, and may show the answer",
			run.ID, prose.Count(len(restarts), "restart"), some(restarts, describe))
	}
}

func (f *finder) retracted(t *test, run *run) {
	if retraction, ok := f.retractions[run.ID]; ok {
		f.add(t, Serious, Retracted, ids(run.ID, retraction.Decision), "the deciding run %s was retracted in %s: %s", run.ID, retraction.Decision, quote(retraction.Why))
		return
	}
	for _, e := range f.about(run.ID, event.TypeDecision) {
		if retraction, ok := convention.RetractionIn(e); ok {
			f.add(t, Note, Retracted, ids(run.ID, e.ID), "%s was retracted in %s (%s), and %s took that back", run.ID, e.ID, quote(retraction.Why), f.Record.Latest(e.ID).ID)
		}
	}
}

// longestRun is how long an attempt may be open before it counts as lost.
const longestRun = 7 * 24 * time.Hour

// lostAttempts reports runs that were started and whose results never reached the
// record. Their writer may have seen the results, and thrown them away.
func (f *finder) lostAttempts(t *test) {
	if lost := t.lostRun(); lost != nil && lost != f.draft {
		f.add(t, Serious, LostAttempt, ids(lost.ID), "%s was closed without its outputs, so what it showed is not in the record", lost.ID)
	}
	for _, a := range t.Attempts(f.Attempts) {
		switch later := f.runSince(t, a); {
		case later != nil:
			f.add(later, Serious, LostAttempt, ids(t.ID()), "the %s never came back, and the claim was then tested by %s", a, later.runs[0].ID)
		case f.overdue(a):
			c := f.add(t, Serious, LostAttempt, nil, "the %s has not come back", a)
			c.Level = Serious // although the plan has no run
		default:
			f.add(t, Note, LostAttempt, nil, "the %s is still open: it is running, or it was lost", a)
		}
	}
}

// runSince returns a test of t's claims, perhaps t itself, that was decided although
// the attempt is open.
func (f *finder) runSince(t *test, a record.Attempt) *test {
	if t.Decided() {
		return t
	}
	for _, c := range t.claims() {
		for _, other := range f.otherTests(c) {
			if other.from == f.here && other.Decided() && other.runs[0].body.StartedAt >= a.At {
				return other.test
			}
		}
	}
	return nil
}

func (f *finder) overdue(a record.Attempt) bool {
	started, err := time.Parse(time.RFC3339, string(a.At))
	now := f.Record.Head().At
	if !f.Now.IsZero() {
		now = event.TimeOf(f.Now)
	}
	return err != nil || event.TimeOf(started.Add(longestRun)) < now
}

// orderUnproven says when only the writer's word puts the plan before its run.
func (f *finder) orderUnproven(t *test) {
	if f.Logs == nil || f.toCome(t) {
		return
	}
	receipts, first := f.receipts, t.runs[0]
	if record.WrittenIn(t.Version) == "" && record.WrittenIn(first.Event) == "" {
		from := func(seq int) int {
			return sort.Search(len(f.receipts), func(i int) bool { return f.receipts[i].Seq >= seq })
		}
		receipts = receipts[min(from(t.Version.Seq), from(first.Seq)):from(first.Seq)]
	}
	switch record.AnchorLevel(receipts, t.Version, first.Event) {
	case record.NoService:
		f.add(t, Note, OrderUnproven, ids(first.ID), "no push or timestamp shows that the plan came before %s: the order is the writer's word", first.ID)
	case record.GitRemote:
		then := record.AnchorBetween(receipts, t.Version, first.Event).Push()
		for _, r := range slices.Backward(f.Logs.Receipts) {
			if now := r.Push(); now.Remote != "" {
				if then.Remote != now.Remote && then.Remote != "" {
					f.add(t, Note, OrderUnproven, ids(first.ID), "the plan was pushed to the remote %s before %s, but the study is now kept on %s, which did not see that order", then.Remote, first.ID, now.Remote)
				}
				break
			}
		}
	}
}
