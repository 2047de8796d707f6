package record

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
)

var (
	exclusionWords = strings.Fields("edge band exclude exclusion excluded trim trimmed outlier outliers cutoff")
	// setupKinds are the kinds of term that a plan's setup is expected to name.
	setupKinds = strings.Fields("method intervention population data design variable")
)

// PlanWarnings returns the warnings of §5.7.6 that are given at plan time to its writer.
func (r *Record) PlanWarnings(plan *event.Plan, by event.ID) []string {
	var warnings []string
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	for _, id := range plan.Hypotheses {
		h := Body[event.Hypothesis](r, id)
		if h == nil {
			continue
		}
		if h.Origin == event.FromExploration && plan.NewData == "" {
			warn("%s came from exploration and the plan has no new_data: say with --new-data what the test uses that the exploration did not", id)
		}
		for _, termID := range h.About.Terms() {
			term := Body[event.Term](r, termID)
			if _, named := r.Among(plan.Setup.Terms(), termID); !named && plan.Setup != nil && term != nil && slices.Contains(setupKinds, term.CurrentKind()) {
				warn("%s is about %s (%s), which the plan's setup does not name: add it, or revise the hypothesis", id, termID, term.Term)
			}
		}
	}
	if len(plan.Exclusions) == 0 && plan.Decision != nil {
		names := plan.Decision.Parameters.Keys()
		for _, own := range plan.Decision.Rules {
			names = append(names, own.Value.Parameters.Keys()...)
		}
		for _, name := range names {
			words := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return strings.ContainsRune("_- ", c) })
			if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(exclusionWords, word) }) {
				warn("the parameter %s looks like an exclusion, and the plan declares none (--exclusion NAME=RULE)", name)
			}
		}
	}
	if plan.Planned() && plan.Setup == nil {
		how := "name the terms that it tests with --studied, --cases, --procedure or --lens"
		if len(r.All(event.TypeTerm)) == 0 {
			how = "it names no terms for what is studied, which only export needs (git claimset term, then plan --studied TM1)"
		}
		warn("the plan has no setup: %s", how)
	}
	return slices.Concat(warnings, choiceWarnings(plan, r.ActorKind(by)), estimandWarnings(plan), r.statisticWarnings(plan), r.TryQuantities(plan))
}

// choiceWarnings warns an agent that lists no choices, since they show its
// supervisor what it decided by itself. A person need not list any.
func choiceWarnings(plan *event.Plan, writer event.ActorKind) []string {
	var unagreed []string
	choices := OwnChoices(plan)
	for _, c := range choices {
		if c.Source == event.AgentsOwn {
			unagreed = append(unagreed, c.What)
		}
	}
	switch {
	case !plan.Planned():
	case len(choices) == 0 && writer == event.Agent:
		return []string{`the plan lists no choices: say where its design came from with --choice "WHAT|CHOICE|SOURCE"`}
	case len(unagreed) > 0:
		return []string{"these choices are the agent's own, and agreed with nobody; show them to the supervisor: " + strings.Join(unagreed, "; ")}
	}
	return nil
}

// Twins warns of other runs that made the same computation as a confirmatory run.
// Only runs before the event moment count, or all runs if moment is "".
func (r *Record) Twins(run *event.Run, moment event.ID) []string {
	var warnings []string
	for _, e := range r.All(event.TypeRun) {
		if e.ID == moment || run.Label != event.Confirmatory {
			break
		}
		other := event.As[event.Run](e)
		switch {
		case other == nil || other.ExitStatus != event.Success || !sameComputation(run, other):
		case other.Label == event.Exploratory:
			warnings = append(warnings, fmt.Sprintf("exploratory run %s had the same command, code, seeds and parameters: the outcome may have been seen before the test", e.ID))
		case !r.Same(other.Plan, run.Plan):
			warnings = append(warnings, fmt.Sprintf("%s, under %s, had the same command, code, seeds and parameters: unless it was defective, one plan would have needed only one run", e.ID, other.Plan))
		}
	}
	return warnings
}

func sameComputation(a, b *event.Run) bool {
	return a.CodeVersion == b.CodeVersion && slices.Equal(a.Command, b.Command) && slices.Equal(a.Seeds, b.Seeds) &&
		computingParameters(a) == computingParameters(b)
}

// computingParameters returns a run's parameters without its name and the tool's
// observations, which have no bearing on what it computes.
func computingParameters(run *event.Run) canon.Value {
	parameters := run.GivenParameters()
	parameters.Delete(convention.ParamName)
	return canon.Marshal(parameters).Canonical()
}

// Warnings returns what a reader of a decided test's verdict should know.
func (t *Test) Warnings() []string {
	if !t.Decided() {
		return nil
	}
	warnings := append(t.MissingDiagnostics(), t.VoidWarnings()...)
	results, complete := t.record.Candidates(t.Runs)
	for _, exclusion := range t.Plan.Exclusions {
		counts := func(c decision.Candidate) bool {
			name := strings.ToLower(c.Name())
			return strings.Contains(name, "excluded") || strings.Contains(name, strings.ToLower(exclusion.Name))
		}
		if complete && !slices.ContainsFunc(results, counts) {
			warnings = append(warnings, fmt.Sprintf("no deciding run reports how many units the exclusion %q left out", exclusion.Name))
		}
	}
	for _, e := range t.Runs {
		run := event.As[event.Run](e)
		warnings = append(warnings, t.record.Twins(run, e.ID)...)
		warnings = append(warnings, SettingWarnings(t.Plan, run)...)
		if run.ExitStatus != event.Success {
			warnings = append(warnings, fmt.Sprintf("deciding run %s ended as %s; it counts all the same", e.ID, run.ExitStatus))
		}
	}
	for _, b := range t.Bindings() {
		value, bound := b.Value.Float()
		onThreshold := func(h event.ID) bool {
			return slices.Contains(decision.RuleFor(t.Plan.Decision, h).Thresholds(b.Name), value)
		}
		if bound && !b.Value.IsInt() && slices.ContainsFunc(t.Plan.Hypotheses, onThreshold) {
			warnings = append(warnings, fmt.Sprintf("%s equals its threshold %s exactly: was it rounded? R's jsonlite keeps four decimals unless given digits = NA", b.Name, b.Value))
		}
	}
	return warnings
}
