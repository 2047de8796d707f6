package record

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
)

// DifferencePrefix begins the name of the result that compares two arms in a variable.
const DifferencePrefix = decision.DifferencePrefix

// TryQuantities looks for a plan's quantities in the exploratory results so far,
// and warns of any mismatch that would make its only attempt inconclusive.
func (r *Record) TryQuantities(plan *event.Plan) []string {
	if plan == nil || !plan.Planned() {
		return nil
	}
	var warnings []string
	form, estimating := "the quantity %s may not bind, which would make the test inconclusive: %s", plan.Kind == event.Estimation
	if estimating {
		form = "the estimand %s may not be obtained: %s"
	}
	for _, q := range plan.Quantities() {
		q.Value.Run = "" // each exploratory run stands for any deciding one
		if warning := r.tryQuantity(q.Key, q.Value, estimating); warning != "" && !r.bindsInNewCell(q.Key, q.Value, plan) {
			warnings = append(warnings, fmt.Sprintf(form, q.Key, warning))
		}
	}
	return warnings
}

// bindsInNewCell reports whether q lacks only conditions that the plan's own command
// sets, as when its sweep has a value that no pilot had.
func (r *Record) bindsInNewCell(name string, q event.Quantity, plan *event.Plan) bool {
	words := strings.FieldsFunc(ExtrasOf(plan).Command, func(c rune) bool { return strings.ContainsRune(" ,='", c) })
	all := len(q.Conditions)
	q.Conditions = slices.DeleteFunc(slices.Clone(q.Conditions), func(c canon.Entry[canon.Value]) bool {
		return slices.Contains(words, c.Key) && slices.Contains(words, c.Value.String())
	})
	return len(q.Conditions) < all && r.tryQuantity(name, q, true) == ""
}

// tryQuantity checks q against the latest exploratory run that has its variable.
// If no recent run has, it looks for a similar name.
func (r *Record) tryQuantity(name string, q event.Quantity, mayBeTable bool) string {
	const recent = 20 // runs; older ones say little of today's script
	variable, tried := decision.Variable(name, q), 0
	var names []string
	var row string // the warning, if the variable is really the value of a condition
	for _, e := range slices.Backward(r.All(event.TypeRun)) {
		if run := event.As[event.Run](e); run == nil || run.Label != event.Exploratory || len(r.Results(e.ID)) == 0 {
			continue
		}
		if tried++; tried > recent {
			break
		}
		candidates, _ := r.Candidates([]*event.Event{e})
		if i := slices.IndexFunc(candidates, func(c decision.Candidate) bool { return c.Name() == variable }); i >= 0 {
			switch b := decision.BindOne(name, q, candidates); {
			case b.Problem == "" || mayBeTable && len(b.Matches) > 1:
				return ""
			case len(b.Matches) == 0:
				return fmt.Sprintf("%s has %s, and no result with the quantity's conditions", e.ID, candidates[i].Label())
			default:
				return fmt.Sprintf("in %s, %s", e.ID, strings.TrimPrefix(b.Problem, name+": "))
			}
		}
		for _, c := range candidates {
			names = append(names, c.Name())
			for key, value := range c.Conditions.Members() {
				if row == "" && value.String() == variable {
					row = fmt.Sprintf("in %s, %q is a value of the condition %s; did you mean the variable %q with %s=%s?", e.ID, variable, key, c.Name(), key, variable)
				}
			}
		}
	}
	// An exploratory run need not have made the comparison to show what can be compared.
	compared, isDifference := strings.CutPrefix(variable, DifferencePrefix)
	if isDifference && slices.Contains(names, compared) {
		return ""
	}
	near := closest(variable, names)
	if like := closest(compared, names); isDifference && near == "" && like != "" {
		near = DifferencePrefix + like
	}
	if near != "" {
		return fmt.Sprintf("no exploratory result is called %q; did you mean %q?", variable, near)
	}
	return row
}

// closest returns the name that a word is most likely a misspelling of, or "".
func closest(word string, names []string) string {
	fold := func(s string) string {
		return strings.ToLower(strings.NewReplacer("_", " ", "-", " ", ".", " ").Replace(s))
	}
	best, least := "", min(3, len(word)/3+1)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if distance := prose.Distance(fold(word), fold(name)); distance < least {
			best, least = name, distance
		} else if best == "" && strings.HasSuffix(name, "."+word) { // a nested key
			best = name
		}
	}
	return best
}
