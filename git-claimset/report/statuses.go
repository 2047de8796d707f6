package report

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
	// Met says which text rule the evidence met, for each hypothesis as the
	// plan names it; under "" for all the others.
	Met map[event.ID]string
	Why string
}

// Statuses returns the statuses that report a decided test (§5.7.4), leaving
// out those that are recorded already.
func (v Verdict) Statuses(j Judgement) ([]*event.Status, error) {
	switch {
	case v.Estimation != nil:
		return nil, rules.Refuse("L32", "%s is an estimation plan: its values are in the record already, and it has no verdict", v.Plan).
			Try("git claimset verdict %s", v.Plan)
	case !v.Test.Record().Features.DecisionRules:
		return nil, rules.Refuse("L17", "%s is of a record from before decision rules, and has no verdict to compute", v.Plan).
			Try("git claimset status HYPOTHESIS OUTCOME --evidence RUN --why …")
	case !v.Decided:
		return nil, rules.Refuse("L17", "%s is not decided yet: %s", v.Plan, v.Progress()).Try("git claimset run --plan %s -- COMMAND", v.Plan)
	}
	var statuses []*event.Status
	for _, one := range v.Each {
		met, own := j.Met[one.Hypothesis]
		if !own {
			met = j.Met[""]
		}
		if err := v.checkJudgement(one, met); err != nil {
			return nil, err
		}
		if one.Recorded != nil {
			continue
		}
		status := &event.Status{Target: one.Hypothesis, To: one.Outcome, Evidence: v.Test.Evidence(one), Plan: v.Plan, Rule: met}
		if met != "" {
			status.To = event.RuleOutcomes[met]
		}
		status.Rationale = strings.TrimSpace(v.rationale(one, status.To) + " " + j.Why)
		statuses = append(statuses, status)
	}
	return statuses, nil
}

func (v Verdict) checkJudgement(one record.Verdict, met string) error {
	judged, known := event.RuleOutcomes[met]
	switch {
	case met != "" && one.Rule.Computed():
		return rules.Refuse("L17", "the verdict of %s is computed, so nobody says which rule was met", v.Plan).Try("leave out --rule")
	case met != "" && !known:
		return rules.Refuse("L17", "the rule met is supported, not_supported or neither, not %q", met)
	case one.Recorded != nil && known && judged != one.Result():
		return rules.Refuse("L17", "%s already records %s as %s under %s", one.Recorded.ID, one.Hypothesis, one.Result(), v.Plan).
			Try("if that was an error, correct it with git claimset status --supersedes %s", one.Recorded.ID)
	case one.Recorded != nil:
	case !one.Rule.Computed() && !known:
		return rules.Refuse("L17", "the rules of %s are text, so you say which the evidence met for %s", v.Plan, one.Hypothesis).
			Try("add --rule supported, not_supported or neither; for one hypothesis of several, --rule '%s: supported'", one.Hypothesis)
	case one.Rule.Computed() && one.Outcome == "":
		return rules.Refuse("L17", "%s", strings.Join(one.Problems, "; ")).Try("record it in a copy that holds the whole record")
	}
	return nil
}

// rationale explains an outcome without the plan at hand, as §5.5 asks.
func (v Verdict) rationale(one record.Verdict, outcome event.Standing) string {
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
	for _, value := range slices.Concat(v.Values, one.Rule.NumericParameters()) {
		if one.Rule.Computed() && one.Rule.Uses(value.Key) {
			used = append(used, value.Key+" = "+string(value.Value))
		}
	}
	if len(used) > 0 {
		finding += ", with " + strings.Join(used, ", ")
	}
	return fmt.Sprintf("Under %s, %s %s.", v.Plan, event.Join(v.DecidingRuns, " and "), finding)
}
