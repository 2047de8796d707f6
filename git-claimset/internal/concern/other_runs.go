package concern

import (
	"slices"

	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
)

// notReproduced looks for a reproduction whose values would change an outcome.
func (f *finder) notReproduced(t *test) {
	for i, deciding := range t.runs {
		for _, r := range f.repeatsOf(deciding, t) {
			if c, outcome := t.contradictedBy(r, i); outcome != "" {
				level, remark := Serious, ""
				if _, retracted := f.retractions[r.ID]; retracted {
					level, remark = Note, "; it has been retracted"
				}
				f.add(t, level, NotReproduced, ids(deciding.ID, r.ID), "%s ran %s again, and by the plan's rule its values give %s%s", r.ID, deciding.ID, outcome, remark).
					about(c.hypothesis())
				break
			}
		}
	}
}

// repeatsOf returns the reproductions of a deciding run, in any log of the study, and the
// latest exploratory runs since the test that had its command, seeds, data and code.
func (f *finder) repeatsOf(deciding *run, t *test) []*run {
	same := f.byCommand[deciding.commandKey]
	reproduces := func(r *run) bool { return r.from.study == "" && r.body.Reproduces() == deciding.ID }
	repeats := func(r *run) bool {
		return r.from == f.here && r.body.Label == event.Exploratory && r.body.Reproduces() == "" && r.body.ExitStatus == event.Success &&
			r.body.StartedAt >= deciding.body.EndedAt && !t.follows(r) && sameInputs(r, deciding)
	}
	byHand := slices.DeleteFunc(latest(same, mostCommits, repeats), func(r *run) bool { return !f.sameComputation(r, deciding) })
	return append(latest(same, len(same), reproduces), byHand...)
}

// recordedLate looks for a run under the plan that began before the test had ended, and
// reached the record after it. When two clones make the one attempt, the first to push
// decides, so a writer who has seen both can choose.
func (f *finder) recordedLate(t *test) {
	if !t.Decided() {
		return
	}
	last := len(t.runs) - 1
	for _, r := range f.byPlan[f.Record.Root(t.ID())] {
		if r.position < t.runs[0].position || r.body.StartedAt >= t.runs[last].body.EndedAt {
			continue
		}
		if c, outcome := t.contradictedBy(r, last); outcome != "" {
			f.add(t, Serious, TestedAgain, ids(t.runs[last].ID, r.ID), "%s began under this plan before %s had ended, but does not count; by the plan's rule its values give %s",
				r.ID, t.runs[last].ID, outcome).about(c.hypothesis())
		}
	}
}

// contradictedLater notes exploration under the plan, since the test and by another
// command, whose values would give another outcome.
func (f *finder) contradictedLater(t *test) {
	if !t.Decided() {
		return
	}
	last := len(t.runs) - 1
	deciding := t.runs[last]
	since := func(r *run) bool {
		return r.position > deciding.position && r.body.StartedAt >= deciding.body.EndedAt && r.commandKey != deciding.commandKey
	}
	for _, r := range latest(f.byPlan[f.Record.Root(t.ID())], mostCommits, since) {
		if c, outcome := t.contradictedBy(r, last); outcome != "" {
			f.add(t, Note, NotReproduced, ids(deciding.ID, r.ID), "%s ran another command under this plan after the test, and does not count; by the plan's rule its values give %s", r.ID, outcome).
				about(c.hypothesis())
			return
		}
	}
}

// contradictedBy puts r in the place of the deciding run at a position. It returns the
// first claim whose outcome that changes, and the new outcome, or "" if there is none.
func (t *test) contradictedBy(r *run, position int) (claim, event.Standing) {
	runs := slices.Clone(t.Runs)
	runs[position] = r.Event
	results, _ := r.from.Candidates(runs)
	for _, c := range t.claims() {
		if verdict := c.verdict(); verdict.Rule.Computed() && verdict.Result() != "" {
			outcome, problems := verdict.Rule.Decide(decision.Bind(verdict.Rule.Quantities, results))
			if len(problems) == 0 && outcome != verdict.Result() {
				return c, outcome
			}
		}
	}
	return claim{}, ""
}
