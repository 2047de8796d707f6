package record

import (
	"cmp"
	"fmt"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
)

// A Test is a plan together with the runs that decide it (§5.7.2).
type Test struct {
	// Version is the version of the plan that its first deciding run names,
	// or the latest while there is none.
	Version *event.Event
	// Plan is that version's body. It is empty if the plan is withheld.
	Plan *event.Plan
	Runs []*event.Event

	record *Record
}

// Test returns the test of a plan, given the ID of any version of it, or nil if
// id names no plan.
func (r *Record) Test(id event.ID) *Test {
	version := r.Latest(id)
	if version == nil || version.Type != event.TypePlan {
		return nil
	}
	runs := r.runsUnder(r.Root(id))
	if len(runs) > 0 {
		version = r.PlanVersion(runs[0])
	}
	t := &Test{Version: version, Plan: event.As[event.Plan](version), Runs: runs, record: r}
	if t.Plan == nil {
		t.Plan = new(event.Plan)
	} else if r.Features.DecisionRules {
		t.Runs = runs[:min(len(runs), t.Plan.RunsNeeded())]
	}
	return t
}

// UnrunTest returns the test that a readable version of a plan described, without any runs.
func (r *Record) UnrunTest(version *event.Event) *Test {
	return &Test{Version: version, Plan: cmp.Or(event.As[event.Plan](version), new(event.Plan)), record: r}
}

// unknownPlan is the index key of withheld runs, whose plan is not known.
const unknownPlan event.ID = "(withheld)"

// runsUnder returns the confirmatory runs of a plan, given by its first ID.
func (r *Record) runsUnder(plan event.ID) []*event.Event {
	r.indexMu.Lock()
	defer r.indexMu.Unlock()
	r.confirmatory.update(r.byType[event.TypeRun], func(e *event.Event) event.ID {
		if e.Withheld() {
			return unknownPlan
		} else if run := event.As[event.Run](e); run != nil && run.Label == event.Confirmatory {
			return r.Root(run.Plan)
		}
		return ""
	})
	return slices.Clip(r.confirmatory.groups[plan])
}

// PlanVersion returns the version of its plan that a run was made under, or nil.
func (r *Record) PlanVersion(e *event.Event) *event.Event {
	run := event.As[event.Run](e)
	switch {
	case run == nil:
		return nil
	case run.PlanVersion != "" && r.Same(run.PlanVersion, run.Plan):
		return r.Get(run.PlanVersion)
	case r.Get(e.ID) == e && r.Before(run.Plan, e.ID):
		return r.AsOf(run.Plan, e.ID)
	}
	return r.Latest(run.Plan)
}

// Tests returns every planned test and estimate, in the order of the plans.
func (r *Record) Tests() []*Test {
	var tests []*Test
	for _, e := range r.Current(event.TypePlan) {
		if t := r.Test(e.ID); t != nil && t.Plan.Planned() {
			tests = append(tests, t)
		}
	}
	return tests
}

// PendingTests returns the planned tests that still lack a deciding run.
func (r *Record) PendingTests() []*Test { return slices.DeleteFunc(r.Tests(), (*Test).Decided) }

// ID returns the ID of the version that decides.
func (t *Test) ID() event.ID { return t.Version.ID }

// Decided reports whether the plan has all its deciding runs.
func (t *Test) Decided() bool { return t.Plan.Planned() && len(t.Runs) >= t.Plan.RunsNeeded() }

// Progress says how many of its deciding runs the plan has, and whether it
// awaits approval.
func (t *Test) Progress() string {
	text := fmt.Sprintf("%d of %s made", len(t.Runs), prose.Count(t.Plan.RunsNeeded(), "deciding run"))
	if len(t.Runs) > 0 {
		text += " (" + event.Join(event.IDs(t.Runs), ", ") + ")"
	}
	if t.AwaitsApproval() {
		text += "; " + t.waitsFor()
	}
	return text
}

// Obscured reports whether the plan is withheld, or a withheld run may be one
// of its deciding runs.
func (t *Test) Obscured() bool {
	r := t.record
	return t.Version.Withheld() || slices.ContainsFunc(r.runsUnder(unknownPlan), func(run *event.Event) bool {
		return r.Before(r.Root(t.ID()), run.ID) && (!t.Decided() || r.Before(run.ID, last(t.Runs).ID))
	})
}

// Decides reports whether id is one of the deciding runs, or a result of one.
func (t *Test) Decides(id event.ID) bool {
	return slices.Contains(t.Runs, t.record.Get(t.record.RunOf(id)))
}

// Uncited returns the deciding runs of which a verdict cites nothing (L17).
func (t *Test) Uncited(verdict *event.Status) []event.ID {
	cited := t.record.RunsBehind(verdict.Evidence)
	return event.IDs(slices.DeleteFunc(slices.Clone(t.Runs), func(run *event.Event) bool { return slices.Contains(cited, run) }))
}

// TestReading returns the test that run decides, if one of its quantities
// matches that run's observation o; otherwise nil.
func (r *Record) TestReading(run *event.Event, o *event.Observation) *Test {
	t := r.Test(event.As[event.Run](run).Plan)
	if t == nil || !slices.Contains(t.Runs, run) {
		return nil
	}
	candidate := decision.Candidate{Run: slices.Index(t.Runs, run) + 1, Observation: o}
	for _, q := range t.Plan.Quantities() {
		if decision.Matches(q.Key, q.Value, candidate) {
			return t
		}
	}
	return nil
}

// Approval returns the first approval of a plan written after that version of it, or
// nil. If the plan names an approver, only theirs counts. A withheld approval may be
// the one (L23).
func (r *Record) Approval(version event.ID) *event.Event {
	approver := r.Approver(version)
	for _, e := range r.All(event.TypeApproval) {
		approval := Body[event.Approval](r, e.ID)
		if r.Before(version, e.ID) && (approval == nil || r.Same(approval.Target, version) && (approver == "" || r.Same(approver, Speaker(r.Latest(e.ID))))) {
			return r.Latest(e.ID)
		}
	}
	return nil
}

// AwaitsApproval reports whether the plan may not be run yet, because it lacks an
// approval or was rejected.
func (t *Test) AwaitsApproval() bool {
	r, latest := t.record, t.record.Latest(t.ID()).ID
	return !t.Decided() && (r.NeedsApproval(latest) && r.Approval(latest) == nil || r.Rejection(latest) != nil)
}

// waitsFor says why a plan that awaits approval may not be run.
func (t *Test) waitsFor() string {
	r, latest := t.record, t.record.Latest(t.ID()).ID
	if no := r.Rejection(latest); no != nil {
		return fmt.Sprintf("rejected by %s in %s", no.Person, no.Decision)
	} else if approver := r.Approver(latest); approver != "" {
		return "awaits approval by " + string(approver)
	}
	return "awaits approval"
}

// Candidates returns the readable results of runs, each with its run's number.
// Complete is false if any result is withheld or absent.
func (r *Record) Candidates(runs []*event.Event) (candidates []decision.Candidate, complete bool) {
	complete = true
	for i, run := range runs {
		values, err := r.RowValues(run.ID)
		complete = complete && err == nil
		for k := range values {
			candidates = append(candidates, decision.Candidate{ID: event.RowID(run.ID, k+1), Run: i + 1, Observation: &values[k]})
		}
		for _, e := range r.resultEvents(run.ID) {
			if result := event.As[event.Result](e); result != nil {
				candidates = append(candidates, decision.Candidate{ID: e.ID, Run: i + 1, Observation: &result.Observation})
			} else {
				complete = false
			}
		}
	}
	return candidates, complete
}

// Bindings binds the plan's quantities among the deciding runs' results.
func (t *Test) Bindings() []decision.Binding {
	if t.Plan.Decision == nil {
		return nil
	}
	candidates, _ := t.record.Candidates(t.Runs)
	return decision.Bind(t.Plan.Decision.Quantities, candidates)
}

// A Verdict is what a test says of one hypothesis.
type Verdict struct {
	Hypothesis event.ID // as the plan names it
	Rule       decision.Rule
	// Outcome is what the rule computes. It is empty while the plan is not
	// decided, for text rules, and where withheld content hides it.
	Outcome  event.Standing
	Problems []string
	// Recorded is the status that reports the verdict, or nil.
	Recorded *event.Event
}

// Result returns the computed outcome, else the recorded one, else "".
func (v Verdict) Result() event.Standing {
	if status := event.As[event.Status](v.Recorded); v.Outcome == "" && status != nil {
		return status.To
	}
	return v.Outcome
}

// Verdict returns the verdict on one hypothesis of the plan.
func (t *Test) Verdict(h event.ID) Verdict {
	r := t.record
	v := Verdict{Hypothesis: h}
	for _, e := range r.Statuses(h) {
		// A verdict may be restated, but only a correction can change it.
		status, earlier := event.As[event.Status](e), event.As[event.Status](v.Recorded)
		if status.Plan != "" && r.Same(status.Plan, t.ID()) && (earlier == nil || earlier.To == status.To) {
			v.Recorded = e
		}
	}
	if t.Plan.Decision == nil {
		return v
	}
	if v.Rule = decision.RuleFor(t.Plan.Decision, h); !t.Decided() || !v.Rule.Computed() {
		return v
	}
	if candidates, complete := r.Candidates(t.Runs); complete && !t.Obscured() {
		v.Outcome, v.Problems = v.Rule.Decide(decision.Bind(v.Rule.Quantities, candidates))
	} else {
		v.Problems = []string{"the verdict cannot be computed, because a run or result is withheld or absent"}
	}
	return v
}

// Verdicts returns the verdict on each hypothesis that the plan names.
func (t *Test) Verdicts() []Verdict {
	verdicts := make([]Verdict, len(t.Plan.Hypotheses))
	for i, h := range t.Plan.Hypotheses {
		verdicts[i] = t.Verdict(h)
	}
	return verdicts
}

// Evidence returns what a verdict should cite: the deciding runs, and the
// results that the quantities bind.
func (t *Test) Evidence(v Verdict) []event.ID {
	evidence := event.IDs(t.Runs)
	for _, b := range t.Bindings() {
		if b.Value != "" && v.Rule.Uses(b.Name) && !slices.Contains(evidence, b.Matches[0].ID) {
			evidence = append(evidence, b.Matches[0].ID)
		}
	}
	return evidence
}

// Deviations returns the deviations recorded for the deciding runs.
func (t *Test) Deviations() []*event.Event {
	return slices.DeleteFunc(t.record.Current(event.TypeDeviation), func(e *event.Event) bool {
		d := event.As[event.Deviation](e)
		return d == nil || !t.record.Same(d.Plan, t.ID()) || !t.Decides(d.Run)
	})
}

// Record returns the record that the test belongs to.
func (t *Test) Record() *Record { return t.record }

// Values returns the value of each of the plan's quantities that has one. It is
// empty until the plan is decided, and if a deciding run may be withheld.
func (t *Test) Values() (values canon.Object) {
	if !t.Decided() || t.Obscured() {
		return nil
	}
	for _, b := range t.Bindings() {
		if b.Value != "" {
			values.Set(b.Name, b.Value)
		}
	}
	return values
}
