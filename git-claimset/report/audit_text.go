package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/internal/concern"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// Lines returns the audit as text.
func (a Audit) Lines() []string {
	var l lines
	failed, serious := 0, 0
	for _, s := range a.Studies {
		l = append(append(l, s.lines()...), "")
		serious += len(s.Concerns.Serious())
		if !s.Verifies {
			failed++
		}
	}
	studies := "1 study"
	if len(a.Studies) != 1 {
		studies = fmt.Sprintf("%d studies", len(a.Studies))
	}
	switch {
	case a.OK:
		l.add("OK: %s verified, with no serious concern", studies)
	case failed == 0:
		l.add("FAILED: %s verified, but with %s", studies, prose.Count(serious, "serious concern"))
	default:
		l.add("FAILED: %d of %s did not verify; %s", failed, studies, prose.Count(serious, "serious concern"))
	}
	return l
}

func (s AuditedStudy) lines() lines {
	var l lines
	l.add("Study %s%s", s.Study, when(s.Title != "", ": "+s.Title))
	if s.Verifies {
		l.add("  The record verifies. Checked: %s.", s.Checked)
	} else {
		l.add("  THE RECORD DOES NOT VERIFY, so nothing below can be relied on. Checked: %s.", s.Checked)
	}
	l.each("  Not checked: ", prose.Abridge(s.Unchecked))
	l.each("  ERROR ", convert(s.Errors, Finding.String))
	l.each("  WARNING ", convert(s.Warnings, Finding.String))
	l.each("  Keys: ", s.Keys)
	for _, c := range s.Concerns {
		if c.Subject() == "" {
			l.add("  %s", c)
		}
	}
	for _, claim := range s.Claims {
		l = append(l, "")
		l.add("  %s", claim.headline(""))
		l.each("    ", convert(claim.concerns(), Concern.String))
		for _, t := range claim.Tests {
			l.each("    ", t.lines(claim.ID))
		}
		if len(claim.Tests) == 0 && len(claim.concerns()) == 0 {
			l.add("    No test is planned.")
		}
		l.each("    Evidence: ", claim.Evidence)
	}
	for _, t := range s.Estimates {
		l = append(l, "")
		l.each("  ", t.lines(""))
	}
	if len(s.Claims)+len(s.Estimates) == 0 && s.Verifies {
		l.add("  It makes no claim yet.")
	}
	return l
}

// lines says how the test was planned, run and decided for one of its hypotheses.
// For an estimate, hypothesis is "".
func (t AuditedTest) lines(hypothesis event.ID) lines {
	r, plan := t.Test.Record(), t.Test.Plan
	var l lines
	var verdict record.Verdict
	if i := slices.IndexFunc(t.Each, func(v record.Verdict) bool { return r.Same(v.Hypothesis, hypothesis) }); i >= 0 {
		verdict = t.Each[i]
		l.add("Planned test %s", r.Labelled(t.Plan))
	} else {
		l.add("%s %s", r.Labelled(t.Plan), t.purpose())
	}
	l.add("  Fixed:    %s by %s; %s", t.FixedAt, t.FixedBy, t.order())
	if rule := verdict.Rule; rule.Supported != "" {
		parameters := decidingParameters(rule)
		l.add("  Rule:     supported if %s; not supported if %s%s", rule.Supported, rule.NotSupported, when(len(parameters) > 0, "; with "+event.Pairs(parameters)))
	} else if plan.Criterion != "" {
		l.add("  Rule:     %s", plan.Criterion)
	}
	if data := plannedData(plan, r.PrivateData()); data != "" {
		l.add("  Data:     %s", data)
	}
	l.each("  Approval: ", convert(t.Approvals, record.Approval.String))
	for _, e := range t.Test.Runs {
		run := event.As[event.Run](e)
		command := run.CommandLine() // shown whole, since its last word may be the seed
		l.add("  Run:      %s at %s%s: %s", e.ID, run.StartedAt, when(run.CodeVersion != "", ", commit "+canon.Short(run.CodeVersion)), prose.Brief(command, len(command)))
		if dir := run.Directory(); dir != "" && dir != "." {
			l.add("            in the folder %s", event.ShellWords(dir))
		}
		// The seeds and the order of the arms can decide an outcome.
		if options, err := experiment.OptionsOf(run); err == nil && len(options.Flags()) > 0 {
			l.add("            with %s", event.ShellWords(options.Flags()...))
		}
	}
	l.add("  Outcome:  %s", t.outcome(verdict))
	l.each("            ", t.values(verdict.Rule))
	if len(t.Test.Runs) > 0 {
		if hypothesis != "" {
			l.add("  Attempt:  %s of this claim", cmp.Or(t.Turns.Get(string(verdict.Hypothesis)), concern.Turn{Number: 1, Of: 1}))
		}
		l.add("  Before:   %s%s", t.seenBefore(), when(t.RunsElsewhere > 0, "; other studies had "+prose.Count(t.RunsElsewhere, "run")))
	}
	for _, flag := range t.Flags {
		l.add("  flag: %s", flag.Words())
	}
	for _, c := range t.Concerns {
		if c.Hypothesis == "" || r.Same(c.Hypothesis, hypothesis) {
			l.add("  %s", c)
		}
	}
	return l
}

// decidingParameters returns a rule's numbers, and its sides and correction unless they are the usual ones.
func decidingParameters(rule decision.Rule) canon.Object {
	parameters := rule.NumericParameters()
	for _, p := range rule.Parameters {
		if p.Key == "sides" && p.Value.String() != "two_sided" || p.Key == "correction" && p.Value.String() != decision.NoCorrection {
			parameters.Set(p.Key, p.Value)
		}
	}
	return parameters
}

func (t AuditedTest) order() string {
	then := when(len(t.Test.Runs) > 0, " before the run")
	switch t.Anchor {
	case record.NoService:
		return "not anchored" + then
	case record.GitRemote:
		return "its receipt says that it was pushed" + then
	}
	return "timestamped" + then
}

func plannedData(plan *event.Plan, private []event.File) string {
	describe := func(name string, hash canon.Hash) string {
		return name + " (" + canon.Short(hash) + when(record.SharesFile(private, []event.File{{Hash: hash}}), ", private") + ")"
	}
	var data []string
	for _, d := range plan.Data {
		if d.Hash == "" {
			data = append(data, d.Description+" (described, not hashed)")
		} else if !record.SharesFile(plan.Holdout, []event.File{{Hash: d.Hash}}) {
			data = append(data, describe(d.Description, d.Hash))
		}
	}
	for _, file := range plan.Holdout {
		data = append(data, describe("held out "+file.Path, file.Hash))
	}
	return strings.Join(data, ", ")
}

func (t AuditedTest) outcome(verdict record.Verdict) string {
	if !t.Decided {
		return "not decided yet: " + t.Progress()
	}
	if t.Estimation != nil {
		return strings.Join(t.findings(), "; ")
	}
	text := string(cmp.Or(Optional(verdict.Result()), t.whyNoVerdict()))
	text += when(verdict.Recorded != nil && verdict.Outcome == "", ", by its writer's judgement")
	text += when(verdict.Recorded == nil, "; not recorded yet")
	if t.Void != nil {
		text += "; " + t.Void.String()
	}
	return text
}

// values returns a line for each value that the rule read.
func (t AuditedTest) values(rule decision.Rule) (values []string) {
	for _, value := range t.RoundedValues() {
		if rule.Uses(value.Key) {
			source := decision.Describe(value.Key, rule.Quantities.Get(value.Key))
			values = append(values, value.Key+" = "+value.Value.String()+when(source != strconv.Quote(value.Key), ", which is "+source))
		}
	}
	return values
}

func (t AuditedTest) seenBefore() string {
	if t.RunsBefore == 0 {
		return "the study had no earlier run"
	}
	const shown = 5
	earlier := t.earlier
	return fmt.Sprintf("the study had %s (%s%s)", prose.Count(len(earlier), "earlier run"),
		when(len(earlier) > shown, "the last are "), event.Join(earlier[max(len(earlier)-shown, 0):], ", "))
}
