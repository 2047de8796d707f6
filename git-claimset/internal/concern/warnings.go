package concern

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/record"
)

// MayArise reports whether writing e can raise a concern that its writer should hear of.
func MayArise(e *event.Event) bool {
	switch e.Type {
	case event.TypeHypothesis, event.TypeQuestion, event.TypeTerm, event.TypeActor, qualitative.TypeCoding:
		return e.Supersedes != "" && e.Origin == nil
	case event.TypePlan, event.TypeStatus:
		return e.Origin == nil
	}
	return false
}

// AfterWrite returns a warning for each concern that involves one of the events just
// written, and is serious or will be once its test is run.
func AfterWrite(s Study, written []event.ID) (warnings []string) {
	for _, c := range Find(s).All {
		if slices.ContainsFunc(c.Events, func(id event.ID) bool { return slices.Contains(written, id) }) {
			warnings = append(warnings, c.warning()...)
		}
	}
	return warnings
}

// BeforeRun returns a warning for each serious concern that a confirmatory run would
// raise, as far as that can be told before it starts.
func BeforeRun(s Study, by event.ID, draft *event.Run) (warnings []string) {
	r := s.Record
	if draft.Label != event.Confirmatory {
		return nil
	}
	id := event.Parts{Log: record.Prefix(r.Log), Prefix: event.TypeRun.Prefix(), Number: r.HighestNumber(event.TypeRun) + 1}.ID()
	s.Record = record.Of(r.Events())
	s.Record.Log, s.Record.Rows = r.Log, r.Rows
	s.Record.Add(event.New(event.Header{ID: id, Type: event.TypeRun, At: event.Now(), By: by}, canon.Marshal(draft)))
	s.Attempts = nil

	f := newFinder(s)
	f.draft = f.runByID[id]
	t := f.testOfRun[f.draft]
	if t == nil {
		return nil
	}
	f.checkTest(t)
	for _, c := range f.finish().All {
		warnings = append(warnings, c.warning()...)
	}
	return warnings
}

// warning returns the text for the writer, or nothing if the concern is only a note.
func (c Concern) warning() []string {
	if c.Level != Serious && !c.pending {
		return nil
	}
	text := c.Message + "\nreaders will see this as the serious concern " + string(c.Code)
	if c.advice != "" {
		text += "; " + c.advice
	}
	return []string{text}
}
