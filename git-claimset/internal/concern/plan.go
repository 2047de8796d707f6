package concern

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// planChanged looks for a change of the plan or the code between an exploratory
// look at the test and the test itself.
func (f *finder) planChanged(t *test) {
	if latest := f.Record.Latest(t.ID()); latest != t.Version {
		f.add(t, Note, PlanChanged, ids(latest.ID), "the correction %s came after the first deciding run, and does not count", latest.ID)
	}
	f.changedBetweenRuns(t)
	looks := f.looksAt(t)
	for _, look := range looks {
		if !f.onlyShowedAFault(look, t) && f.changedSince(t, look, Serious) {
			return
		}
	}
	// A run that does not name the plan is a pilot, unless it had the test's own inputs.
	pilot := f.pilotSincePlan(t)
	unnamed := pilot != nil && !slices.Contains(looks, pilot)
	if unnamed && f.hadInputsOf(pilot, t) && f.changedSince(t, pilot, Serious) || f.commandChosen(t) || unnamed && f.changedSince(t, pilot, Note) {
		return
	}
	for _, look := range looks {
		if f.changedSince(t, look, Note) {
			return
		}
	}
}

// hadInputsOf reports whether an exploratory run had the test's data, command or seeds.
// Studies may well share data and seeds, so a run of another must have had the command.
func (f *finder) hadInputsOf(r *run, t *test) bool {
	if r.from != f.here {
		return r.revealed() && f.likenessOf(r, t) == sameCommand
	}
	return r.revealed() && (record.SharesFile(r.body.Data, t.data()) || f.rehearses(r, t))
}

// changedBetweenRuns looks for new code after the first of several deciding runs.
func (f *finder) changedBetweenRuns(t *test) {
	for _, r := range t.runs {
		first := t.runs[0]
		if patch := r.patch(); patch != "" && patch != first.patch() || !f.sameCommit(r.body.Code, first.body.Code) && !f.sameCommit(r.body.Code, t.Plan.Code) {
			f.add(t, Serious, PlanChanged, ids(first.ID, r.ID), "%s has code that neither the plan nor %s had, so it may have been written with part of the test known", r.ID, first.ID).
				try("go back to the plan's commit %.8s", t.Plan.CodeVersion)
			return
		}
	}
}

// looksAt returns the exploratory runs before the test that named its plan, or that
// named or rehearsed another plan for the same claim which was then never run.
func (f *finder) looksAt(t *test) []*run {
	looks := slices.Clone(f.byPlan[f.Record.Root(t.ID())])
	for _, other := range f.abandonedFor(t) {
		for _, r := range f.byPlan[f.Record.Root(other.ID())] {
			// A later version is no longer about this claim; see addWithdrawn.
			if version := f.Record.PlanVersion(r.Event); version != nil && !f.Record.Before(other.ID(), version.ID) {
				looks = append(looks, r)
			}
		}
		if record.ExtrasOf(other.Plan).Command == "" {
			continue
		}
		for _, r := range f.runs {
			if r.from == f.here && r.body.Plan == "" && f.rehearses(r, other) {
				looks = append(looks, r)
			}
		}
	}
	return slices.DeleteFunc(looks, func(r *run) bool { return !t.follows(r) || !r.revealed() })
}

// planAt returns the version of t's plan, or of one that it replaced, which was in
// force at a run. It returns nil if there was none yet.
func (f *finder) planAt(r *run, t *test) *event.Event {
	if r.from != f.here {
		var inForce *event.Event
		for i, version := range f.Record.Chain(t.ID()) {
			// Within one second, the run counts as after the plan and before its correction.
			if written := version.At < r.At || i == 0 && version.At == r.At; written && !version.Withheld() && !f.Record.Before(t.ID(), version.ID) {
				inForce = version
			}
		}
		return inForce
	}
	version := cmp.Or(f.Record.AsOf(t.ID(), r.ID), f.Record.PlanVersion(r.Event))
	if version != nil {
		return version
	}
	for _, other := range f.abandonedFor(t) {
		version = cmp.Or(f.Record.AsOf(other.ID(), r.ID), version)
	}
	return version
}

// pilotSincePlan returns the run between the plan's first version and its test that
// reported a variable of the plan, or nil. It prefers one that had the test's inputs.
func (f *finder) pilotSincePlan(t *test) (pilot *run) {
	r := f.Record
	first := r.Root(t.ID())
	otherCode := func(run *run) bool { return run.patch() != "" || !f.sameCommit(run.body.Code, t.Plan.Code) }
	if first == t.ID() && !slices.ContainsFunc(t.runs, otherCode) && !t.leavesCommandOf(t.Plan) {
		return nil // nothing has changed
	}
	all := r.All(event.TypeRun)
	start, _ := slices.BinarySearchFunc(all, r.Position(first), func(e *event.Event, position int) int { return r.Position(e.ID) - position })
	var since []*run
	for _, e := range all[start:] {
		since = append(since, f.runByID[e.ID])
	}
	for _, run := range f.elsewhere {
		if event.As[event.Plan](f.planAt(run, t)) != nil {
			since = append(since, run)
		}
	}
	for _, run := range since {
		if run == nil || run.body.Label != event.Exploratory || !t.follows(run) {
			continue
		}
		if f.hadInputsOf(run, t) {
			return run
		}
		if pilot == nil && run.reportsVariableOf(t.Plan) {
			pilot = run
		}
	}
	return pilot
}

// changedSince adds a concern, and reports whether the test differs from the plan
// that was in force at the look.
func (f *finder) changedSince(t *test, look *run, level Level) bool {
	r := f.Record
	version := f.planAt(look, t)
	then := event.As[event.Plan](version)
	if then == nil {
		return false
	}
	changes := f.differences(version, t.Version)
	for _, h := range t.Plan.Hypotheses {
		if tested := r.AsOf(h, t.ID()); reworded(r.AsOf(h, version.ID), tested) && look.precedes(tested, f.here) {
			changes = append(changes, "the words of "+string(h))
		}
	}
	switch before, after := record.ExtrasOf(then).Command, record.ExtrasOf(t.Plan).Command; {
	case t.reverses(then):
		changes = append(changes, "the order of the arms")
	case t.leavesCommandOf(then) && f.rehearses(look, t):
		changes = append(changes, "its command")
	case before != "" && before != after && (level == Note || !t.onlyOtherUnits(then, look)):
		changes = append(changes, "its command, which has "+strings.Join(changedWords(before, after), ""))
	}
	code := t.Plan.Code
	if len(t.runs) > 0 {
		code = t.runs[0].body.Code
	}
	if !f.sameCommit(then.Code, code) {
		changes = append(changes, fmt.Sprintf("the code, from commit %.8s to %.8s", then.CodeVersion, code.CodeVersion))
	} else if len(t.runs) > 0 && t.runs[0].patch() != "" && t.runs[0].patch() != look.patch() {
		changes = append(changes, "the code, by uncommitted changes")
	}
	if len(changes) == 0 {
		return false
	}
	under := ""
	if look.body.Plan != "" && look.from == f.here {
		under = " under " + string(version.ID)
	}
	f.add(t, level, PlanChanged, ids(version.ID, look.localID()), "the test was changed after the exploratory run %s had been seen%s: %s", look, under, strings.Join(changes, "; ")).
		try("to test the changed plan cleanly, state it as a new hypothesis with --from-exploration --prompted-by %s, and use new data", cmp.Or(look.localID(), "RUN"))
	return true
}

// differences describes the changes between two plans that can change a verdict.
// Prose, such as the design, cannot.
func (f *finder) differences(before, after *event.Event) (changes []string) {
	if before == after {
		return nil
	}
	a, b := f.normalised(before), f.normalised(after)
	inWords := b.Get("decision").Get("quantities").IsNull()
	differs := func(x, y canon.Value) bool { return x != y && !canon.Equal(x, y) }
	for _, part := range []string{"supported", "not_supported", "parameters", "quantities", "rules", "framework"} {
		x, y := a.Get("decision").Get(part), b.Get("decision").Get(part)
		if !differs(x, y) || x.Kind() == canon.KindText && inWords && onlyTypos(x.String(), y.String()) {
			continue
		}
		if x.Kind() == canon.KindObject && y.Kind() == canon.KindObject {
			x, y = membersNotIn(x, y), membersNotIn(y, x)
		}
		changes = append(changes, fmt.Sprintf("%s from %s to %s", part, quote(x.String()), quote(y.String())))
	}
	for _, part := range []string{"hypotheses", "estimands", "criterion", "runs", "exclusions", "data", "holdout", "ext"} {
		if x, y := a.Get(part), b.Get(part); differs(x, y) {
			changes = append(changes, "its "+part)
		}
	}
	return changes
}

// membersNotIn returns the members of one object that another lacks, or has with another value.
func membersNotIn(object, other canon.Value) canon.Value {
	return canon.Marshal(slices.DeleteFunc(object.Object(), func(m canon.Entry[canon.Value]) bool { return other.Get(m.Key) == m.Value }))
}

// normalised returns a plan with its references under their first IDs.
func (f *finder) normalised(e *event.Event) canon.Value {
	plan := event.Decode(e.Type, e.Raw).(*event.Plan)
	plan.Refs(func(ref event.Ref) event.ID { return f.Record.Root(ref.ID) })
	plan.Runs = canon.Int(plan.RunsNeeded())
	return canon.Marshal(plan)
}
