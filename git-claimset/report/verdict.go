package report

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/concern"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// A Ruling holds the rules for supported and not supported, and their outcome.
type Ruling struct {
	Framework    Optional `json:"framework"`
	Supported    Optional `json:"supported"`
	NotSupported Optional `json:"not_supported"`
	// Verdict is the computed outcome or, failing that, the recorded one.
	Verdict  Optional `json:"verdict"`
	Problems []string `json:"problems"`
}

func rulingOf(v record.Verdict) Ruling {
	return Ruling{Optional(v.Rule.Framework), Optional(v.Rule.Supported), Optional(v.Rule.NotSupported), Optional(v.Result()), v.Problems}
}

// A Verdict is the state of a planned test or estimate.
type Verdict struct {
	Plan         event.ID   `json:"plan"` // the version that decides
	Decided      bool       `json:"decided"`
	DecidingRuns []event.ID `json:"deciding_runs"`
	RunsNeeded   int        `json:"runs_needed"`
	// Withheld names the deciding runs that are withheld or, if the plan is not known
	// to be decided, the withheld runs that may decide it.
	Withheld []event.ID `json:"withheld_runs,omitempty"`
	// Ruling holds what the plan's hypotheses share. Hypotheses is set where
	// they have rules of their own, or were judged differently under one text.
	Ruling
	Hypotheses canon.Map[Ruling] `json:"hypotheses,omitempty"`
	Values     canon.Object      `json:"values"`
	Flags      []record.Flag     `json:"flags"`
	Warnings   []string          `json:"warnings"`
	// Recorded names the status that reports each hypothesis's verdict.
	Recorded  canon.Map[event.ID] `json:"recorded,omitempty"`
	Approvals []record.Approval   `json:"approvals,omitempty"`
	// Void is set if the plan was set aside; Repeats names the void plans that it repeats.
	Void    *record.Voiding `json:"void,omitempty"`
	Repeats []event.ID      `json:"repeats,omitempty"`
	// Concerns and Turns are set by With. Turns says which test this was of each
	// hypothesis that has had several.
	Concerns ConcernList             `json:"concerns"`
	Turns    canon.Map[concern.Turn] `json:"turns,omitempty"`
	// Estimation is nil unless that is the plan's kind.
	*Estimation

	Test *record.Test
	// Each holds the verdict on each hypothesis, in the plan's order.
	Each []record.Verdict
}

// FindTest returns the planned test that id names, or says why there is none.
func FindTest(r *record.Record, id event.ID) (*record.Test, error) {
	switch t := r.Test(id); {
	case t == nil:
		hint := "git claimset list --type plan"
		for _, test := range r.Tests() {
			if _, tested := r.Among(test.Plan.Hypotheses, id); tested {
				hint = "name a plan that tests it: git claimset verdict " + string(test.ID())
			}
		}
		return nil, rules.Refuse("L12", "%s is not a plan of this record", id).Try("%s", hint)
	case t.Version.Withheld():
		return nil, rules.Refuse("L17", "%s is withheld, so its verdict cannot be computed", t.ID()).Try("git claimset list --type status")
	case !t.Plan.Planned():
		return nil, rules.Refuse("L17", "%s is not a confirmatory plan or an estimation plan, and gives no verdict", t.ID()).Try("git claimset show %s", t.ID())
	default:
		return t, nil
	}
}

// VerdictOf returns the state of a test. Code may be nil; open lists the
// attempts that no run has closed. [Verdict.With] adds the concerns.
func VerdictOf(t *record.Test, code record.Code, open []record.Attempt) Verdict {
	v := Verdict{
		Plan: t.ID(), Decided: t.Decided(), DecidingRuns: event.IDs(t.Runs), RunsNeeded: t.Plan.RunsNeeded(),
		Flags: t.Flags(code), Warnings: append(t.Warnings(), t.AttemptWarnings(open)...),
		Approvals: t.Record().ApprovalsOf(t.ID()), Test: t, Each: t.Verdicts(),
		Void: t.Void(), Repeats: convert(t.Repeats(), func(void *record.Voiding) event.ID { return void.Plan }),
	}
	v.findWithheld()
	if t.IsEstimation() {
		v.Estimation = estimationOf(t)
		for _, e := range v.Estimates {
			if e.Value.Value != "" {
				v.Values.Set(e.Key, e.Value.Value)
			}
		}
		return v
	}
	v.Values = t.Values()
	differ := v.hasRulesPerHypothesis()
	for _, one := range v.Each {
		v.Ruling = rulingOf(one)
		v.Hypotheses.Set(string(one.Hypothesis), v.Ruling)
		if one.Recorded != nil {
			v.Recorded.Set(string(one.Hypothesis), one.Recorded.ID)
		}
		differ = differ || one.Result() != v.Each[0].Result()
	}
	switch d := t.Plan.Decision; {
	case !differ:
		v.Hypotheses = nil
	case d != nil:
		v.Ruling = rulingOf(record.Verdict{Rule: decision.RuleFor(d, "")})
	default:
		v.Ruling = Ruling{}
	}
	return v
}

func (v Verdict) hasRulesPerHypothesis() bool {
	d := v.Test.Plan.Decision
	return d != nil && len(d.Rules) > 0
}

// Unrecorded returns the verdicts of a decided test that no status reports.
func (v Verdict) Unrecorded() []record.Verdict {
	var missing []record.Verdict
	for _, one := range v.Each {
		if v.Decided && one.Recorded == nil && v.Test.Record().Features.DecisionRules {
			missing = append(missing, one)
		}
	}
	return missing
}
