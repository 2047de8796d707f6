// Package compose builds the bodies of events that follow from what a record
// already holds: the statuses that report a verdict, and the approvals that
// confirm relayed ones. The caller appends them.
package compose

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// A Judgement is what a writer adds to a verdict.
type Judgement struct {
	// Met says which text rule the evidence met, keyed by the hypothesis as
	// the plan names it. The key "" applies to every other hypothesis.
	Met map[event.ID]string
	Why string
}

// Statuses returns the statuses that report a decided test (§5.7.4), leaving
// out those that are recorded already.
func Statuses(t *record.Test, j Judgement) ([]*event.Status, error) {
	if err := rules.Recordable(t); err != nil {
		return nil, err
	}
	var statuses []*event.Status
	for _, one := range t.Verdicts() {
		met, own := j.Met[one.Hypothesis]
		if !own {
			met = j.Met[""]
		}
		if err := rules.Judgement(t, one, met); err != nil {
			return nil, err
		}
		if one.Recorded != nil {
			continue
		}
		status := &event.Status{Target: one.Hypothesis, To: one.Outcome, Evidence: t.Evidence(one), Plan: t.ID(), Rule: met}
		if met != "" {
			status.To = event.RuleOutcomes[met]
		}
		status.Rationale = strings.TrimSpace(rationale(t, one, status.To) + " " + j.Why)
		statuses = append(statuses, status)
	}
	return statuses, nil
}

// rationale explains an outcome to a reader who does not have the plan (§5.5).
func rationale(t *record.Test, one record.Verdict, outcome event.Standing) string {
	var finding string
	switch rule := one.Rule; {
	case outcome == event.Supported:
		finding = fmt.Sprintf("met the rule for supported (%s)", rule.Supported)
	case outcome == event.NotSupported:
		finding = fmt.Sprintf("met the rule for not supported (%s)", rule.NotSupported)
	case len(one.Problems) > 0:
		finding = "gave no conclusion (" + strings.Join(one.Problems, "; ") + ")"
	default:
		finding = fmt.Sprintf("met neither the rule for supported (%s) nor that for not supported (%s)", rule.Supported, rule.NotSupported)
	}
	var used []string
	for _, value := range slices.Concat(t.Values(), one.Rule.NumericParameters()) {
		if one.Rule.Computed() && one.Rule.Uses(value.Key) {
			used = append(used, value.Key+" = "+string(value.Value))
		}
	}
	if len(used) > 0 {
		finding += ", with " + strings.Join(used, ", ")
	}
	return fmt.Sprintf("Under %s, %s %s.", t.ID(), event.Join(event.IDs(t.Runs), " and "), finding)
}
