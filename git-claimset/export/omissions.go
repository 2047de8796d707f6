package export

import (
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/literature"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/record"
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
