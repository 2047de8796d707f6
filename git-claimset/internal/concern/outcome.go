package concern

import (
	"cmp"
	"slices"

	"claimset/git-claimset/event"
)

// outcomeReplaced looks at the statuses that report a test's verdict.
func (f *finder) outcomeReplaced(t *test) {
	r := f.Record
	for _, c := range t.claims() {
		var first *event.Event
		for _, e := range f.about(c.hypothesis(), event.TypeStatus) {
			status := event.As[event.Status](e)
			if status.Plan == "" || !r.Same(status.Plan, t.ID()) {
				continue
			}
			if first == nil {
				first = e
			}
			if was := event.As[event.Status](first).To; was != status.To {
				f.add(t, Serious, OutcomeReplaced, ids(first.ID, e.ID), "%s judged %s %s under this plan, and %s judged it again as %s", first.ID, c.hypothesis(), was, e.ID, status.To).
					about(c.hypothesis())
			}
			if omitted := t.Uncited(status); len(omitted) > 0 && r.Latest(e.ID) == e {
				f.add(t, Serious, OutcomeReplaced, append(ids(e.ID), omitted...), "the verdict %s does not cite the deciding run %s", e.ID, event.Join(omitted, ", ")).
					about(c.hypothesis())
			}
		}
	}
}

// headlines compares each hypothesis's status with its planned tests, and works out
// what the views should say of it.
func (f *finder) headlines() {
	r := f.Record
	for _, latest := range r.Current(event.TypeHypothesis) {
		h := Headline{Words: latest}
		standing, status := r.Standing(latest.ID)
		h.Standing = standing
		if standing.IsOutcome() {
			fixedBy := status.ID
			if c, tested := f.decisiveTest(latest.ID, status); tested {
				fixedBy = c.ID()
				if result := c.verdict().Result(); result != standing {
					h.Standing, h.Overruled = result, status
					f.overruled(c, status)
				}
			} else {
				f.unplanned(latest, status)
			}
			if then := r.AsOf(latest.ID, fixedBy); reworded(then, latest) {
				h.Words, h.Untested = then, latest
			}
		}
		f.report.headlines[r.Root(latest.ID)] = h
	}
	f.countSerious()
}

// decisiveTest returns the test whose verdict a hypothesis should stand by: the last
// one that has an outcome and is not void. A last test that gave no results leaves
// the status of an earlier one in force.
func (f *finder) decisiveTest(h event.ID, status *event.Event) (last claim, found bool) {
	for _, c := range f.testsOf(claimKey{id: f.Record.Root(h)}) {
		if c.from != f.here || !c.Decided() || c.void != nil || c.verdict().Result() == "" {
			continue
		}
		if c.gaveNoResults() && !f.Record.Same(event.As[event.Status](status).Plan, c.ID()) && found {
			continue
		}
		if !found || last.precedes(c.test) {
			last, found = c, true
		}
	}
	return last, found
}

func (f *finder) overruled(c claim, status *event.Event) {
	r, body, verdict := f.Record, event.As[event.Status](status), c.verdict()
	if r.Same(body.Plan, c.ID()) {
		return // outcomeReplaced has reported it
	}
	// Between a run and the recording of its verdict, an older status is only out of date.
	level := seriousIf(body.To == event.Supported || r.Before(c.Runs[0].ID, status.ID))
	concern := f.add(c.test, level, OutcomeReplaced, ids(status.ID), "%s has %s as %s, but its planned test %s gave %s", status.ID, c.hypothesis(), body.To, c.ID(), verdict.Result())
	concern.about(c.hypothesis()).try("the planned verdict stays the headline; to claim something else, record a new hypothesis")
}

// unplanned reports an outcome that no planned test gave.
func (f *finder) unplanned(h, status *event.Event) {
	r, body := f.Record, event.As[event.Status](status)
	if body.Plan != "" || !r.Features.DecisionRules {
		return
	}
	add := func(level Level, code Code, events []event.ID, format string, args ...any) *Concern {
		return f.add(nil, level, code, append(ids(h.ID, status.ID), events...), format, args...).about(h.ID)
	}
	keys := []claimKey{{id: r.Root(h.ID)}}
	if words := event.As[event.Hypothesis](h); words != nil {
		keys = append(keys, wordsKey(words))
	}
	bypassed := slices.DeleteFunc(f.testsOf(keys...), func(c claim) bool { return c.verdict().Result() == body.To && c.void == nil })
	if len(bypassed) > 0 && body.To == event.Supported {
		add(Serious, NoPlannedTest, plansOf(bypassed), "%s calls %s supported, which its planned test does not show: %s", status.ID, h.ID, some(bypassed, claim.outcome)).
			try("run the plan, and record its outcome with git claimset verdict --record")
	} else {
		add(Note, NoPlannedTest, nil, "%s is %s by the judgement in %s, and no planned test decided it%s", h.ID, body.To, status.ID, f.citedFailures(body))
	}
	if then := r.AsOf(h.ID, status.ID); reworded(then, h) {
		add(Serious, ClaimChanged, ids(then.ID), "%s judged %s when it read %s; the new words of %s are untested: %s", status.ID, then.ID, quote(meaning(then)), h.ID, quote(meaning(h))).
			try("restore the old words with --supersedes %s, and record the new ones as a new hypothesis", h.ID)
	}
	for _, run := range r.RunsBehind(body.Evidence) {
		if retraction, ok := f.retractions[run.ID]; ok {
			add(Serious, Retracted, ids(run.ID, retraction.Decision), "%s cites %s, which %s retracts: %s", status.ID, run.ID, retraction.Decision, quote(retraction.Why))
		}
	}
}

// citedFailures names, after a semicolon, what a status cites for support that gave none
// itself. That may be sound, since one claim's failure can suggest another.
func (f *finder) citedFailures(status *event.Status) string {
	var failures []string
	for _, id := range status.Evidence {
		if failure := f.failureIn(id); failure != "" {
			failures = append(failures, string(id)+" ("+failure+")")
		}
	}
	if status.To != event.Supported || len(failures) == 0 {
		return ""
	}
	if len(failures) == len(status.Evidence) {
		return "; it cites only what gave no support: " + some(failures, itself)
	}
	return "; it cites what gave no support: " + some(failures, itself)
}

// failureIn describes the outcome of a hypothesis, a status, or the test that a run or
// result decided. It returns "" if there is none, or it is support.
func (f *finder) failureIn(id event.ID) string {
	r := f.Record
	claims := f.testsOf(claimKey{id: r.Root(id)})
	if t := f.testOfRun[f.runByID[r.RunOf(id)]]; t != nil {
		claims = t.claims()
	}
	for _, c := range claims {
		if result := c.verdict().Result(); c.Decided() && c.void == nil && result != "" && result != event.Supported {
			return c.outcome()
		}
	}
	_, e := r.Standing(id)
	if status := event.As[event.Status](cmp.Or(e, r.Get(id))); status != nil && status.To.IsOutcome() && status.To != event.Supported {
		return string(status.Target) + " was " + string(status.To)
	}
	return ""
}

func (f *finder) countSerious() {
	r := f.Record
	for _, c := range f.found {
		if c.Level != Serious {
			continue
		}
		hypotheses := ids(c.Hypothesis)
		if c.Hypothesis == "" && c.Plan != "" {
			hypotheses = event.As[event.Plan](r.Get(c.Plan)).Hypotheses
		}
		for _, id := range hypotheses {
			h := f.report.headlines[r.Root(id)]
			h.Serious++
			f.report.headlines[r.Root(id)] = h
		}
	}
}
