package report

import (
	"cmp"
	"fmt"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/concern"
	"claimset/git-claimset/internal/resulttext"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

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

// RoundedValues returns the values as people read them, with enough digits to
// tell each from the numbers that the rules compare it with.
func (v Verdict) RoundedValues() (values canon.Object) {
	for _, value := range v.Values {
		var others []float64
		for _, one := range v.Each {
			others = append(others, one.Rule.Thresholds(value.Key)...)
		}
		for _, other := range v.Values {
			if x, ok := other.Value.Float(); ok {
				others = append(others, x)
			}
		}
		values.Set(value.Key, canon.Text(prose.Value(value.Value, others...)))
	}
	return values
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
func withInterval(c decision.Candidate, thresholds ...float64) string {
	ends := resulttext.Ends(c.Observation, thresholds...)
	return c.Label() + " = " + resulttext.Number(c.Observation, c.Value, thresholds...) + when(ends != "", " ("+ends+")")
}

// comparisonLines gives each comparison of a family as a paper would report it.
func (v Verdict) comparisonLines() (all []string) {
	if v.Test.Plan.Decision == nil {
		return nil
	}
	rule := decision.RuleFor(v.Test.Plan.Decision, "")
	family, _ := rule.Family()
	if len(family.Members) < 2 {
		return nil
	}
	var thresholds []float64
	for _, name := range rule.Quantities.Keys() {
		thresholds = append(thresholds, rule.Thresholds(name)...)
	}
	results, _ := v.Test.Record().Candidates(v.Test.Runs)
	for _, member := range family.Members {
		if b := decision.BindOne("", member, results); len(b.Matches) == 1 && b.Value != "" {
			text := withInterval(b.Matches[0], thresholds...)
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
