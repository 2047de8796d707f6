package experiment

import (
	"fmt"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/condition"
	"claimset/git-claimset/internal/sweep"
)

// FollowRule makes the run give its intervals the level that a plan asks for.
// The plan may be nil.
func (o *Options) FollowRule(plan *event.Plan) {
	if plan == nil || plan.Decision == nil {
		return
	}
	if in := decision.RuleFor(plan.Decision, "").Intervals(); in != nil && !in.IsDefault() {
		o.Intervals = in
	}
}

// maxFamily is more comparisons than fit in a rule.
const maxFamily = 100

// ForEach returns q under each combination of conditions, given as NAME=VALUE,VALUE.
func ForEach(q event.Quantity, conditions []string) ([]event.Quantity, error) {
	family := []event.Quantity{q}
	for _, text := range conditions {
		a, err := sweep.ParseAxis("--for-each", text)
		switch {
		case err != nil:
			return nil, err
		case family[0].Conditions.Get(a.Name) != "":
			return nil, fmt.Errorf("--for-each varies %s, which is given a value already", a.Name)
		case len(family)*len(a.Values) > maxFamily:
			return nil, fmt.Errorf("--for-each gives more than %d comparisons, which no rule can hold", maxFamily)
		}
		var next []event.Quantity
		for _, member := range family {
			for _, word := range a.Values {
				value := sweep.Cell{{Key: a.Name, Value: word}}.Conditions().Get(a.Name)
				if a.Name == condition.Comparator {
					value = canon.Text(value.String())
				}
				member.Conditions = slices.Clone(member.Conditions)
				member.Conditions.Set(a.Name, value)
				next = append(next, member)
			}
		}
		family = next
	}
	return family, nil
}
