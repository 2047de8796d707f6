package export

import (
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/concern"
	"claimset/git-claimset/literature"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
)

// This file adds to the completion list whatever the record holds that the
// draft's version of the claimset format has no field for, so that nothing is dropped silently.

// testFlags returns the flags of a test that the draft can hold, and lists the rest.
func (b *builder) testFlags(c *Claim, t *record.Test) []record.Flag {
	flags := t.CoreFlags(b.options.Code)
	if b.features.estimates || !slices.Contains(flags, record.DiagnosticMissing) {
		return flags
	}
	b.tell(c.where("limitations"), "%s is flagged %s, which version %s cannot hold: %s",
		t.ID(), record.DiagnosticMissing, b.features.version, strings.Join(t.MissingDiagnostics(), "; "))
	return slices.DeleteFunc(flags, func(f record.Flag) bool { return f == record.DiagnosticMissing })
}

// noteConcerns lists the concerns about the paper's claims, except those that the
// draft or the list states already.
func (b *builder) noteConcerns() {
	r, found := b.record, b.options.Concerns
	if found == nil {
		found = report.FindConcerns(report.ConcernInput{Record: r, Code: b.options.Code, Attempts: b.options.Attempts})
	}
	stated := []concern.Code{concern.Deviation, concern.OrderUnproven, concern.NoPlannedTest, concern.LostAttempt, concern.Unchecked, concern.Oversight}
	for _, c := range found.All {
		t := r.Test(c.Plan)
		if c.Level == concern.Note && (slices.Contains(stated, c.Code) || t != nil && len(t.Runs) == 0) || !b.inPaper(c, t) {
			continue
		}
		b.tell("limitations", "%s, %s", c.Subject(), c)
	}
}

// inPaper reports whether a concern is about a question that the paper reports. T is
// the test that it is about, or nil.
func (b *builder) inPaper(c report.Concern, t *record.Test) bool {
	if b.paper == nil {
		return true
	}
	hypotheses, questions := []event.ID{c.Hypothesis}, []event.ID(nil)
	if c.Hypothesis == "" && t != nil {
		hypotheses, questions = t.Plan.Hypotheses, []event.ID{t.Plan.Question}
	}
	for _, id := range hypotheses {
		if h := record.Body[event.Hypothesis](b.record, id); h != nil {
			questions = append(questions, h.Question)
		}
	}
	return slices.ContainsFunc(questions, func(q event.ID) bool { _, reported := b.record.Among(b.paper.Questions, q); return reported })
}

// noteExtensions names the events and flags of extensions that export cannot represent.
func (b *builder) noteExtensions() {
	for _, x := range rules.Extensions() {
		if x.Name == qualitative.Name || x.Name == literature.Name && b.exportsReview() {
			continue
		}
		for _, t := range x.Types {
			if events := b.record.Current(t); len(events) > 0 {
				b.tell("paper", "the draft has nothing of the %s extension's %s events; report them yourself: %s", x.Name, t, event.Join(event.IDs(events), ", "))
			}
		}
		for _, flag := range x.FlagsOf(b.record) {
			b.tell("paper", "the %s is flagged %s", x.Name, flag)
		}
	}
}
