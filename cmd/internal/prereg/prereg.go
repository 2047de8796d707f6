package prereg

import (
	"cmp"
	"slices"
	"strconv"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// Of returns the pre-registration of a test. The options are those of the plan's
// command, if it has one.
func Of(t *record.Test, receipts []record.Receipt, options experiment.Options) *Document {
	d := newDocument("Pre-registration", t, receipts)
	p := plan{t.Plan, t, t.Record(), record.ExtrasOf(t.Plan), options}
	p.dataSeen(d.section("Data seen so far"))
	p.hypotheses(d.section("Hypothesis"))
	p.outcomes(d.section("Outcome"))
	p.conditions(d.section("Conditions"))
	p.analysis(d.section("Analysis"))
	p.exclusions(d.section("Exclusions"))
	p.sampleSize(d.section("Sample size"))
	d.addRegistration(t)
	return d
}

type plan struct {
	*event.Plan
	test    *record.Test
	record  *record.Record
	extras  record.PlanExtras
	options experiment.Options
}

// then returns the version of an event that the plan was written with, or nil.
func (p plan) then(id event.ID) *event.Event { return p.record.AsOf(id, p.test.ID()) }

func (p plan) words(id event.ID) string {
	if e := p.then(id); e != nil {
		return e.Body().Gist()
	}
	return "(not in this copy of the record)"
}

func (p plan) dataSeen(s *Section) {
	var earlier []*event.Event
	for _, e := range p.record.All(event.TypeRun) {
		if p.record.Before(e.ID, p.test.ID()) {
			earlier = append(earlier, e)
		}
	}
	if len(earlier) == 0 {
		s.add("This study had recorded no run when the plan was written.")
	} else {
		s.add("This study had recorded %s when the plan was written:", prose.Count(len(earlier), "run"))
	}
	const shown = 20
	if n := len(earlier) - shown; n > 0 {
		s.add("- %s to %s, which are not listed here", earlier[0].ID, earlier[n-1].ID)
	}
	for _, e := range earlier[max(0, len(earlier)-shown):] {
		if run := event.As[event.Run](e); run != nil {
			s.add("- %s (%s, %s): %s", e.ID, run.Kind(), run.ExitStatus, code(event.ShellWords(run.Command...)))
		} else {
			s.add("- %s, which is withheld", e.ID)
		}
	}
	describe := func(what, name string, hash canon.Hash) {
		if hash == "" {
			s.add("%s: %s", what, name)
			return
		}
		readers := slices.DeleteFunc(slices.Clone(earlier), func(e *event.Event) bool {
			run := event.As[event.Run](e)
			return run == nil || !record.SharesFile(run.Data, []event.File{{Hash: hash}})
		})
		s.add("%s: %s, with the hash %s. Earlier runs that declared it: %s.", what, code(name), code(hash), cmp.Or(event.Join(event.IDs(readers), ", "), "none"))
	}
	for _, data := range p.Data {
		describe("Data that existed", data.Description, data.Hash)
	}
	for _, file := range p.Holdout {
		describe("Held out for this test", file.Path, file.Hash)
	}
	if p.NewData != "" {
		s.add("New in this test: %s", p.NewData)
	}
}

func (p plan) hypotheses(s *Section) {
	if p.Question != "" {
		s.add("Question: %s", p.words(p.Question))
		s.add("This plan estimates values, and tests no hypothesis.")
	}
	var asked event.ID
	for _, id := range p.Hypotheses {
		h := cmp.Or(event.As[event.Hypothesis](p.then(id)), new(event.Hypothesis))
		if h.Question != asked && h.Question != "" {
			asked = h.Question
			s.add("Question: %s", p.words(asked))
		}
		switch {
		case h.Origin == event.FromExploration:
			s.add("- %s: %s (suggested by %s)", id, p.words(id), event.Join(h.PromptedBy, ", "))
		case h.Independence != "":
			s.add("- %s: %s (it rests on: %s)", id, p.words(id), h.Independence)
		default:
			s.add("- %s: %s", id, p.words(id))
		}
	}
}

func (p plan) outcomes(s *Section) {
	listed := map[string]bool{decision.Describe("", event.Quantity{Named: event.Named{Variable: decision.TooNarrow}}): true}
	for _, q := range p.Quantities() {
		q.Value.Field = ""
		if text := decision.Describe(q.Key, q.Value); !listed[text] {
			listed[text] = true
			s.add("- Primary: %s", code(text))
		}
	}
	s.orElse("The primary outcome is judged by the rules under Analysis, which are text.")
	for _, variable := range p.extras.Secondary {
		s.add("- Secondary, which decides nothing: %s", code(strconv.Quote(variable)))
	}
	for _, variable := range p.Diagnostics {
		s.add("- Diagnostic: %s", code(strconv.Quote(variable)))
	}
}

func (p plan) conditions(s *Section) {
	s.addProse(p.Design)
	for _, axis := range p.options.Each {
		s.add("- Varied: %s", code(axis))
	}
	for _, contrast := range p.options.Compare {
		s.add("- Compared: %s, with %s as the unit", code(contrast), code(p.options.Unit))
	}
	for _, role := range p.Setup.Roles() {
		for _, id := range role.Value {
			s.add("- Term (%s): %s", role.Key, p.words(id))
		}
	}
	for _, choice := range record.OwnChoices(p.Plan) {
		s.add("- Choice of %s", choice)
	}
	if p.extras.Command != "" {
		s.add("Command: %s", code("git claimset run --plan "+string(p.test.ID())+" "+p.extras.Command))
	}
}

func (p plan) analysis(s *Section) {
	s.addProse(p.Analysis)
	if p.Criterion != "" {
		s.add("Criterion: %s", p.Criterion)
	}
	if p.Decision == nil {
		return
	}
	for _, h := range p.Hypotheses {
		rule := decision.RuleFor(p.Decision, h)
		s.add("%s is decided in the %s framework:", h, rule.Framework)
		s.add("- Supported if %s", code(rule.Supported))
		s.add("- Not supported if %s", code(rule.NotSupported))
		s.add("- Otherwise inconclusive")
		for _, parameter := range rule.Parameters {
			s.add("- %s: %s", code(parameter.Key), parameter.Value.String())
		}
	}
	for _, q := range p.Decision.Quantities {
		s.add("- %s is %s", code(q.Key), code(decision.Describe(q.Key, q.Value)))
	}
}

func (p plan) exclusions(s *Section) {
	for _, x := range p.Exclusions {
		s.add("- %s: %s", x.Name, x.Rule)
	}
	s.orElse("The plan declares no exclusions.")
}

func (p plan) sampleSize(s *Section) {
	if n := p.options.Units(); n > 0 {
		s.add("%s (%s) in each arm.", prose.Count(n, "unit"), code(p.options.Unit))
	}
	if p.Decision != nil {
		if sample := p.Decision.Parameters.Get("sample"); !sample.IsNull() {
			s.add("Sample: %s", sample.String())
		}
	}
	s.orElse("The plan gives no number of units apart from its design.")
	s.add("The plan is decided by %s, whatever comes of it, and no later run counts.", prose.Count(p.RunsNeeded(), "confirmatory run"))
}
