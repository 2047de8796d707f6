package report

import (
	"cmp"
	"fmt"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/concern"
	"claimset/git-claimset/prose"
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

// Lines returns the rules and their outcome as text.
func (v Verdict) Lines() []string {
	l := v.ruleLines()
	l.each("Approval: ", convert(v.Approvals, record.Approval.String))
	if !v.Decided {
		l.add("Not decided yet: %s", v.Progress())
		l.each("  ", convert(v.Concerns, Concern.String))
		return l
	}
	l.add("Deciding runs: %s%s", event.Join(v.DecidingRuns, ", "), v.WhichIsWithheld())
	if v.Estimation != nil {
		l.each("  ", v.findings())
	} else {
		l.each("", v.outcomeLines())
	}
	l.each("  primary: ", v.comparisonLines())
	l.each("  secondary: ", v.secondaryLines())
	for _, flag := range v.Flags {
		l.add("  flag: %s", flag.Words())
	}
	for _, e := range v.Test.Deviations() {
		l.add("  deviation %s: %s", e.ID, Gist(e))
	}
	for _, turn := range v.Turns {
		l.add("  Test %d of %d of %s", turn.Value.Number, turn.Value.Of, turn.Key)
	}
	for _, c := range v.Concerns {
		listed := func(e *event.Event) bool { return slices.Contains(c.Events, e.ID) }
		if !isAboutSetUp(c) && (c.Code != concern.Deviation || !slices.ContainsFunc(v.Test.Deviations(), listed)) {
			l.add("  %s", c)
		}
	}
	for _, status := range v.Recorded {
		l.add("Recorded for %s as %s", status.Key, status.Value)
	}
	if v.Void != nil {
		l.add("%s: %s", v.Void, v.Void.Why)
	}
	if len(v.Repeats) > 0 {
		l.add("It repeats the void %s, and was planned after those runs were seen", event.Join(v.Repeats, ", "))
	}
	return l
}

// isAboutSetUp reports whether a concern comes from how the study is kept, such as
// in desk mode. It is then the same for every test.
func isAboutSetUp(c Concern) bool { return c.Code == concern.OrderUnproven }

// Remarks returns the concerns that Lines leaves out, since they are not about this test alone.
func (v Verdict) Remarks() []string {
	return convert(slices.DeleteFunc(slices.Clone(v.Concerns), func(c Concern) bool { return !isAboutSetUp(c) }), Concern.String)
}

// secondaryLines gives the results of each secondary outcome, or says that it has none.
func (v Verdict) secondaryLines() (all []string) {
	variables := record.ExtrasOf(v.Test.Plan).Secondary
	if len(variables) == 0 {
		return nil
	}
	results, _ := v.Test.Record().Candidates(v.Test.Runs)
	for _, variable := range variables {
		var found []string
		for _, c := range results {
			if c.Name() == variable {
				found = append(found, withInterval(c))
			}
		}
		if len(found) == 0 {
			found = []string{variable + " is not among the results"}
		}
		all = append(all, prose.Abridge(found)...)
	}
	return all
}

// withInterval gives a result, and its interval if it has one.
func withInterval(c decision.Candidate) string {
	number := func(field string) string {
		f, _ := decision.Field(c.Observation, field).Float()
		return prose.Number(f)
	}
	text := c.Label() + " = " + number("value")
	if decision.Field(c.Observation, "interval.lower") != "" && decision.Field(c.Observation, "interval.upper") != "" {
		text += " (" + number("interval.lower") + " to " + number("interval.upper") + ")"
	}
	return text
}

// comparisonLines gives each comparison of a family as a paper would report it.
func (v Verdict) comparisonLines() (all []string) {
	if v.Test.Plan.Decision == nil {
		return nil
	}
	family, _ := decision.RuleFor(v.Test.Plan.Decision, "").Family()
	if len(family.Members) < 2 {
		return nil
	}
	results, _ := v.Test.Record().Candidates(v.Test.Runs)
	for _, member := range family.Members {
		if b := decision.BindOne("", member, results); len(b.Matches) == 1 && b.Value != "" {
			text := withInterval(b.Matches[0])
			if level, stated := b.Matches[0].Interval.Get("level").Float(); stated {
				text += " at " + decision.Percent(level)
			}
			all = append(all, text)
		}
	}
	return all
}

func (v Verdict) outcomeLines() lines {
	var l lines
	for _, value := range v.Values {
		l.add("  %s = %s", value.Key, value.Value)
	}
	outcome := func(prefix string, r Ruling) {
		l.add("%sVerdict: %s", prefix, cmp.Or(r.Verdict, v.whyNoVerdict()))
		l.each("  problem: ", r.Problems)
	}
	if v.Hypotheses == nil {
		outcome("", v.Ruling)
	}
	for _, own := range v.Hypotheses {
		outcome(own.Key+": ", own.Value)
	}
	return l
}

// purpose says what the plan is for: "tests H1", or "estimates mean for Q1".
func (v Verdict) purpose() string {
	plan := v.Test.Plan
	if v.Estimation != nil {
		return fmt.Sprintf("estimates %s for %s", event.Join(plan.Estimands.Keys(), ", "), plan.Question)
	}
	return "tests " + event.Join(plan.Hypotheses, ", ")
}

func (v Verdict) whyNoVerdict() Optional {
	if d := v.Test.Plan.Decision; d != nil && len(d.Quantities) > 0 {
		return "unknown"
	}
	return "to be judged, since the rules are text"
}

// Progress says how many of the deciding runs have been made.
func (v Verdict) Progress() string {
	if len(v.Withheld) == 0 {
		return v.Test.Progress()
	}
	return "it may have been decided by " + event.Join(v.Withheld, ", ") + v.WhichIsWithheld()
}

func (v Verdict) ruleLines() lines {
	var l lines
	l.add("%s %s", v.Plan, v.purpose())
	if latest := v.Test.Record().Latest(v.Plan); latest.ID != v.Plan {
		l[0] += fmt.Sprintf(" (its correction %s came after the first deciding run, and does not count)", latest.ID)
	}
	return append(l, planRuleLines(v.Test.Plan)...)
}

// planRuleLines returns what decides a plan, indented.
func planRuleLines(plan *event.Plan) (l lines) {
	if plan.Decision == nil && plan.Kind != event.Estimation {
		l.add("  criterion: %s", plan.Criterion)
	}
	d := cmp.Or(plan.Decision, new(event.DecisionRule))
	part := func(prefix string, own event.OwnRules) {
		for _, field := range [][2]string{
			{"framework", own.Framework}, {"parameters", event.Pairs(own.Parameters)},
			{"supported if", own.Supported}, {"not supported if", own.NotSupported},
		} {
			if field[1] != "" {
				l.add("  %s%s: %s", prefix, field[0], field[1])
			}
		}
	}
	part("", event.OwnRules{Framework: d.Framework, Parameters: d.Parameters, Supported: d.Supported, NotSupported: d.NotSupported})
	for _, own := range d.Rules {
		part(own.Key+" ", own.Value)
	}
	for _, q := range plan.Quantities() {
		l.add("  where %s is %s", q.Key, decision.Describe(q.Key, q.Value))
	}
	l.each("  diagnostic: ", plan.Diagnostics)
	l.each("  choice of ", convert(record.OwnChoices(plan), event.Choice.String))
	extras := record.ExtrasOf(plan)
	if extras.Command != "" {
		l.add("  command: run %s", extras.Command)
	}
	if extras.Directory != "" {
		l.add("  folder: %s", extras.Directory)
	}
	if extras.File.Path != "" {
		l.add("  plan file: %s (%s)", extras.File.Path, canon.Short(extras.File.Hash))
	}
	l.each("  secondary outcome: ", extras.Secondary)
	return l
}

// Brief returns the state of the test in one line.
func (v Verdict) Brief() string {
	plan := v.Test.Record().Labelled(v.Plan)
	if !v.Decided {
		return fmt.Sprintf("%s %s: %s", plan, v.purpose(), v.Progress())
	}
	outcomes := convert(v.Each, func(one record.Verdict) string {
		text := fmt.Sprintf("%s %s", one.Hypothesis, cmp.Or(Optional(one.Result()), v.whyNoVerdict()))
		if one.Recorded == nil {
			text += " (not recorded yet)"
		}
		return text
	})
	if v.Estimation != nil {
		outcomes = v.findings()
	}
	text := fmt.Sprintf("%s decided by %s%s: %s", plan, event.Join(v.DecidingRuns, ", "), v.WhichIsWithheld(), event.Join(outcomes, "; "))
	if len(v.Flags) > 0 {
		text += "; flags: " + event.Join(convert(v.Flags, record.Flag.Words), ", ")
	}
	if v.Void != nil {
		text += fmt.Sprintf("; void by %s, repeated by %s", v.Void.Decision, v.Void.RepeatedBy)
	}
	for _, turn := range v.Turns {
		text += fmt.Sprintf("; %s of %s", turn.Value, turn.Key)
	}
	if codes := v.SeriousCodes(); codes != "" {
		text += "; " + codes
	}
	return text
}
