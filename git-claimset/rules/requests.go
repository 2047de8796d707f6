package rules

import (
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// The checks in this file judge a request, before its events have been built.

// Recordable checks that t has a verdict to record (L17, L32).
func Recordable(t *record.Test) error {
	switch plan := t.ID(); {
	case t.IsEstimation():
		return Refuse(L32, "%s is an estimation plan: its values are in the record already, and it has no verdict", plan).
			Try("git claimset verdict %s", plan)
	case !t.Record().Features.DecisionRules:
		return Refuse(L17, "%s is of a record from before decision rules, and has no verdict to compute", plan).
			Try("git claimset status HYPOTHESIS OUTCOME --evidence RUN --why …")
	case !t.Decided():
		return Refuse(L17, "%s is not decided yet: %s", plan, t.Progress()).Try("git claimset run --plan %s -- COMMAND", plan)
	}
	return nil
}

// Judgement checks a request to record v, one of t's verdicts (L17). Met is the
// text rule that the writer says the evidence met, or "" if they name none.
func Judgement(t *record.Test, v record.Verdict, met string) error {
	judged, known := event.RuleOutcomes[met]
	switch plan := t.ID(); {
	case met != "" && v.Rule.Computed():
		return Refuse(L17, "the verdict of %s is computed, so nobody says which rule was met", plan).Try("leave out --rule")
	case met != "" && !known:
		return Refuse(L17, "the rule met is supported, not_supported or neither, not %q", met)
	case v.Recorded != nil && known && judged != v.Result():
		return errRecordedAlready(t, v)
	case v.Recorded != nil:
	case !v.Rule.Computed() && !known:
		return Refuse(L17, "the rules of %s are text, so you say which the evidence met for %s", plan, v.Hypothesis).
			Try("add --rule supported, not_supported or neither; for one hypothesis of several, --rule '%s: supported'", v.Hypothesis)
	case v.Rule.Computed() && v.Outcome == "":
		return Refuse(L17, "%s", strings.Join(v.Problems, "; ")).Try("record it in a copy that holds the whole record")
	}
	return nil
}

// MayConfirm checks that approvals may be confirmed from where the command runs:
// not from inside a coding agent's harness (L22).
func (env Env) MayConfirm() error {
	if env.Harness == "" {
		return nil
	}
	return Refuse(L22, "only the person confirms an approval, and this command comes from inside %s", env.Harness).
		Try("ask them to run git claimset confirm in a terminal of their own")
}

// Confirmable checks a person's request to confirm the named relayed approvals
// (L22, L23), and returns those that are not confirmed yet. If none is named, it
// returns all that wait for the person.
func Confirmable(r *record.Record, person event.ID, named []event.ID) ([]record.Approval, error) {
	if r.ActorKind(person) != event.Human {
		return nil, Refuse(L22, "only a person confirms an approval").Try("say who you are with --by; git claimset list --type actor has the IDs")
	}
	if len(named) == 0 {
		return r.Unconfirmed(person), nil
	}
	var chosen []record.Approval
	all := r.Approvals()
	for _, id := range named {
		i := slices.IndexFunc(all, func(a record.Approval) bool { return a.Relayed && r.Same(a.ID, id) })
		if i < 0 {
			return nil, Refuse(L12, "%s is not a relayed approval that %s can see", id, person).
				Try("git claimset confirm lists them; one in an agent's log must be merged first")
		}
		switch a := all[i]; {
		case !r.Same(a.OnBehalfOf, person):
			return nil, Refuse(L22, "%s was relayed for %s, and so %s cannot confirm it", id, a.OnBehalfOf, person).
				Try("to approve it yourself: git claimset approve %s", a.Target)
		case a.Confirmed != "":
		case a.Outdated != "":
			return nil, Refuse(L23, "%s has been corrected since %s approved it", a.Target, id).
				Try("read git claimset show %[1]s --diff, then git claimset approve %[1]s", a.Outdated)
		default:
			chosen = append(chosen, a)
		}
	}
	return chosen, nil
}
