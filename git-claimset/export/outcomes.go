package export

import (
	"cmp"
	"slices"

	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// An outcome is what the record concluded about a hypothesis. Each gives a claim.
type outcome struct {
	hypothesis *event.Event // the version that it is about
	outcome    event.Standing
	status     event.ID // empty if it is withheld
	cited      []event.ID

	// The rest is set for a planned test.
	test     *record.Test
	deciding []*event.Event
	// rule is nil if the plan's version is withheld or unknown, or predates rules.
	rule *decision.Rule
	// ownRule is set if the plan has a pair of rules for each hypothesis.
	ownRule bool
}

// outcomesOf returns the verdicts on a hypothesis or, if there are none, the
// outcome that its final status states.
func outcomesOf(r *record.Record, h *event.Event) []outcome {
	if verdicts := verdictsOn(r, h); len(verdicts) > 0 {
		return verdicts
	}
	standing, status := r.Standing(h.ID)
	if !standing.IsOutcome() {
		return nil
	}
	o := outcome{hypothesis: h, outcome: standing, status: status.ID, cited: event.As[event.Status](status).Evidence}
	if !r.Features.DecisionRules { // a status could not name its plan yet
		for _, t := range r.Tests() {
			if _, named := r.Among(t.Plan.Hypotheses, h.ID); named && slices.ContainsFunc(o.cited, t.Decides) {
				o.hypothesis, o.test, o.deciding = r.AsOf(h.ID, t.ID()), t, t.Runs
				break
			}
		}
	}
	return []outcome{o}
}

// verdictsOn returns the planned tests of a hypothesis, in the order of their
// first deciding runs. A verdict is included even if its plan, run or status is
// withheld, as long as the rest of the record shows it.
func verdictsOn(r *record.Record, h *event.Event) []outcome {
	var verdicts []outcome
	for _, plan := range r.Current(event.TypePlan) {
		t := r.Test(plan.ID)
		asNamed, named := r.Among(t.Plan.Hypotheses, h.ID)
		if !named && !t.Obscured() {
			continue
		}
		v := t.Verdict(cmp.Or(asNamed, h.ID))
		if v.Result() == "" {
			continue
		}
		o := outcome{hypothesis: cmp.Or(r.AsOf(h.ID, t.ID()), h), outcome: v.Result(), cited: t.Evidence(v), test: t, deciding: t.Runs}
		if v.Recorded != nil {
			o.status, o.cited = v.Recorded.ID, event.As[event.Status](v.Recorded).Evidence
		}
		if !t.Decided() { // the verdict's evidence shows which withheld runs decided it
			o.deciding = slices.DeleteFunc(r.RunsBehind(append(event.IDs(t.Runs), o.cited...)), func(run *event.Event) bool {
				return !t.Decides(run.ID) && (!run.Withheld() || r.Before(run.ID, r.Root(t.ID())))
			})
		}
		if named && t.Plan.Decision != nil && o.versionKnown() {
			o.rule, o.ownRule = &v.Rule, len(t.Plan.Decision.Rules) > 0
		}
		verdicts = append(verdicts, o)
	}
	slices.SortStableFunc(verdicts, func(a, b outcome) int { return r.Position(a.firstRun()) - r.Position(b.firstRun()) })
	return verdicts
}

// versionKnown reports whether the record shows which version of the plan was run.
func (o outcome) versionKnown() bool {
	return len(o.test.Runs) > 0 || len(o.test.Record().Chain(o.test.ID())) == 1
}

// firstRun returns the first deciding run or, if that is not known, the plan.
func (o outcome) firstRun() event.ID {
	if len(o.deciding) == 0 {
		return o.test.ID()
	}
	return o.deciding[0].ID
}
