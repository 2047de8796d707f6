package export

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
)

// This file adds to the completion list whatever the record holds that the
// claimset format has no field for, so that nothing is dropped silently.

// testFlags returns the flags of a test that the draft can hold, and lists the rest.
func (b *builder) testFlags(c *Claim, t *record.Test) []record.Flag {
	flags := t.CoreFlags(b.options.Code)
	if slices.Contains(flags, record.DiagnosticMissing) {
		b.todo(c.where("limitations"), "%s is flagged %s, which test.flags cannot hold: tell readers that %s",
			t.ID(), record.DiagnosticMissing, strings.Join(t.MissingDiagnostics(), "; "))
	}
	return slices.DeleteFunc(flags, func(f record.Flag) bool { return f == record.DiagnosticMissing })
}

// noteVoid reports that a claim comes from a void plan, or from the repeat of one.
func (b *builder) noteVoid(c *Claim, t *record.Test) {
	if void := t.Void(); void != nil {
		b.todo("claims."+c.ID, "%s (%s): the draft cannot mark a verdict as void, so say in this claim that it is not relied on", void, void.Why)
	}
	for _, void := range t.Repeats() {
		statement := fmt.Sprintf("Plan %s repeats plan %s, which is void because of a defect: %s. The repeat was planned after the void runs.",
			t.ID(), void.Plan, strings.TrimSuffix(void.Why, "."))
		id := b.addLimitation(c, "analytic_flexibility", statement)
		b.mapID(b.record.Get(void.Decision), id)
		b.todo("limitations."+id, "say what the void runs of %s could have revealed before %s was planned", void.Plan, t.ID())
	}
}

// notePremises names the hypotheses that an outcome follows from.
func (b *builder) notePremises(c *Claim, cited []event.ID) {
	premises := slices.DeleteFunc(slices.Clone(cited), func(id event.ID) bool { return id.Type() != event.TypeHypothesis })
	if len(premises) > 0 {
		b.todo(c.where("depends_on"), "it follows from the premises %s: name their claims here, and give the argument as support", event.Join(premises, ", "))
	}
}

func (b *builder) noteEstimates() {
	for _, t := range b.record.Tests() {
		if !t.IsEstimation() {
			continue
		}
		if b.paper != nil {
			if _, reported := b.record.Among(b.paper.Questions, t.Plan.Question); !reported {
				continue
			}
		}
		state := report.VerdictOf(t, b.options.Code, nil).Brief()
		for _, e := range t.Deviations() {
			state += "; deviation " + string(e.ID) + ": " + e.Body().Gist()
		}
		switch {
		case !t.Decided():
			b.todo("paper", "tell readers of the planned estimate that was not completed: %s", state)
		case t.Void() != nil:
			b.todo("paper", "tell readers of the void planned estimate for %s (%s): %s", t.Plan.Question, t.Void().Why, state)
		default:
			b.todo("claims", "the draft cannot hold a planned estimate, so write the claim for %s, with every estimand: %s", t.Plan.Question, state)
		}
	}
}

// noteExtensions names the events and flags of extensions that export cannot represent.
func (b *builder) noteExtensions() {
	for _, x := range rules.Extensions() {
		if x.Name == qualitative.Name {
			continue
		}
		for _, t := range x.Types {
			if events := b.record.Current(t); len(events) > 0 {
				b.todo("paper", "the draft has nothing of the %s extension's %s events; report them yourself: %s", x.Name, t, event.Join(event.IDs(events), ", "))
			}
		}
		for _, flag := range x.FlagsOf(b.record) {
			b.todo("paper", "tell readers that the %s is flagged %s", x.Name, flag)
		}
	}
}
