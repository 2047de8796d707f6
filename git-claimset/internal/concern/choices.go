package concern

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/record"
)

// armsSwapped looks for a test that subtracts its arms the other way round than its
// plan's command or an exploratory run did. That turns a refutation into support.
func (f *finder) armsSwapped(t *test) {
	if len(t.runs) == 0 {
		return
	}
	deciding, first := t.runs[0], t.firstVersion()
	for _, c := range deciding.contrasts() {
		if !t.leavesDirectionOpen(c.Factor) || compares(t.Plan, c) {
			continue
		}
		swapped := reversed(c)
		add := func(level Level, look event.ID, where string) {
			f.add(t, level, PlanChanged, ids(look, deciding.ID), "%s compares %s, but %s had %s, which gives the difference the other sign",
				deciding.ID, contrastKey(c), where, contrastKey(swapped)).
				try("compare %s, as before", contrastKey(swapped))
		}
		if compares(t.Plan, swapped) {
			add(Serious, "", "the plan's command")
			return
		}
		for _, look := range slices.Backward(f.byContrast[contrastKey(swapped)]) {
			if t.follows(look) && look.reportsVariableOf(t.Plan) {
				// A plan that was written after the look may give the direction in words.
				add(seriousIf(!look.precedes(first, f.here)), look.localID(), "the exploratory run "+look.String())
				return
			}
		}
	}
}

// compares reports whether the command that a plan fixes makes a comparison.
func compares(plan *event.Plan, c experiment.Contrast) bool {
	return strings.Contains(record.ExtrasOf(plan).Command, event.ShellWords("--compare", contrastKey(c))+" ")
}

// reverses reports whether the test's plan subtracts its arms the other way round than an earlier plan did.
func (t *test) reverses(earlier *event.Plan) bool {
	contrasts, _ := experiment.ParseContrasts(plannedOption(t.Plan, "--compare"), "unit") // none, if they cannot be read
	return slices.ContainsFunc(contrasts, func(c experiment.Contrast) bool {
		return compares(earlier, reversed(c)) && !compares(earlier, c) && t.leavesDirectionOpen(c.Factor)
	})
}

// leavesDirectionOpen reports whether a rule depends on the sign of a difference, and
// names neither of the arms of factor.
func (t *test) leavesDirectionOpen(factor string) bool {
	return slices.ContainsFunc(t.claims(), func(c claim) bool {
		rule := c.verdict().Rule
		if family, ok := rule.Family(); ok && family.Region == decision.Within {
			return false
		}
		return slices.ContainsFunc(rule.Quantities, func(q canon.Entry[event.Quantity]) bool {
			return strings.HasPrefix(q.Value.Name(), decision.DifferencePrefix) && rule.Uses(q.Key) &&
				q.Value.Conditions.Get(factor).IsNull() && q.Value.Conditions.Get("comparator").IsNull()
		})
	})
}

// contrasts returns the comparisons of the run, if they can be read.
func (r *run) contrasts() []experiment.Contrast {
	if contrasts, err := experiment.ParseContrasts(r.options.Compare, r.options.Unit); err == nil {
		return contrasts
	}
	return nil
}

func reversed(c experiment.Contrast) experiment.Contrast {
	c.Arm, c.Comparator = c.Comparator, c.Arm
	return c
}

// swapsArms reports whether one run subtracts the arms of a comparison of the other the other way round.
func swapsArms(a, b *run) bool {
	return slices.ContainsFunc(a.contrasts(), func(x experiment.Contrast) bool {
		return slices.ContainsFunc(b.contrasts(), func(y experiment.Contrast) bool { return contrastKey(reversed(x)) == contrastKey(y) })
	})
}

func contrastKey(c experiment.Contrast) string {
	return fmt.Sprintf("%s=%s:%s", c.Factor, c.Arm.String(), c.Comparator.String())
}

// unreadRuns looks for a deciding run that no rule reads, and that would not have given
// support. Such runs let a writer try seeds until one suits, and give that to the next.
func (f *finder) unreadRuns(t *test) {
	if len(t.runs) < 2 || len(t.runs) != len(t.Runs) || !t.Decided() {
		return
	}
	read := t.positionsRead()
	for i, unread := range t.runs {
		if slices.Contains(read, i) {
			continue
		}
		for _, j := range read {
			c, outcome := t.contradictedBy(unread, j)
			if outcome == "" || c.verdict().Result() != event.Supported {
				continue
			}
			// A warm-up has the same command. New seeds after a result are a choice.
			counted := t.runs[j]
			f.add(t, seriousIf(i < j && onlyNumbersDiffer(unread, counted)), TestedAgain, ids(unread.ID, counted.ID),
				"the rule reads %s and not %s, which is a deciding run too; in its place, the values of %[2]s give %[3]s", counted.ID, unread.ID, outcome).
				about(c.hypothesis())
			break
		}
	}
}

// positionsRead returns the indexes of the deciding runs that a rule names.
func (t *test) positionsRead() (read []int) {
	for _, c := range t.claims() {
		rule := c.verdict().Rule
		for _, q := range rule.Quantities {
			if i := decision.RunPosition(q.Value) - 1; 0 <= i && i < len(t.runs) && rule.Uses(q.Key) && !slices.Contains(read, i) {
				read = append(read, i)
			}
		}
	}
	return read
}

// rehearsedInstead looks for another plan for the claim whose own command was run as
// exploration, and gave no support. A writer with several plans can then drop that one.
// If t was planned only after the look, planChanged reports it.
func (f *finder) rehearsedInstead(t *test) {
	first := t.firstVersion()
	for _, c := range t.claims() {
		for _, other := range f.otherTests(c) {
			planned, rule := record.ExtrasOf(other.Plan).Command, other.verdict().Rule
			if len(other.Runs) > 0 || planned == "" || !rule.Computed() {
				continue
			}
			for _, look := range f.runs {
				if look.body.Label != event.Exploratory || look.precedes(first, f.here) || !t.follows(look) || !look.usesCommand(planned) {
					continue
				}
				if outcome, problems := rule.Decide(decision.Bind(rule.Quantities, look.results())); len(problems) == 0 && outcome != event.Supported {
					f.add(t, Serious, TestedAgain, ids(other.ID(), look.localID()), "%s was left unrun after the exploratory run %s had its command, and by its rule gave %s",
						other, look, outcome).about(c.hypothesis())
					return
				}
			}
		}
	}
}
