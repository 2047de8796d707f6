package prereg

import (
	"cmp"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

// Deviations returns the statement of how a test departed from its plan.
func Deviations(t *record.Test, receipts []record.Receipt, source record.Code, concerns report.ConcernList) *Document {
	d, r := newDocument("Deviations from the pre-registration", t, receipts), t.Record()
	state, before, after, repeats := d.section("Summary"), d.section("Before the test was run"), d.section("During and after the test"), d.section("Repeats")
	timing := func(e *event.Event) *Section {
		if len(t.Runs) == 0 || r.Before(e.ID, t.Runs[0].ID) {
			return before
		}
		return after
	}
	versions := r.Chain(t.ID())
	for i, e := range versions[1:] {
		s, note := timing(e), ""
		if s == after {
			note = ", which does not change the verdict"
		}
		var changes []string
		for _, c := range report.Changes(versions[i].Raw, e.Raw) {
			changes = append(changes, c.String())
		}
		s.add("- %s: the plan was corrected by %s%s: %s", e.At, e.ID, note, code(cmp.Or(strings.Join(changes, "; "), "no change")))
	}
	for _, e := range t.Departures() {
		departure, _ := record.DepartureIn(e)
		timing(e).add("- %s (%s): %s. Reason: %s", e.At, e.ID, strings.TrimSuffix(departure.Text, "."), departure.Reason)
	}
	for _, e := range r.Current(event.TypeDeviation) {
		if v := event.As[event.Deviation](e); v != nil && r.Same(v.Plan, t.ID()) {
			timing(e).add("- %s (%s, on %s): %s. Reason: %s", e.At, e.ID, v.Run, strings.TrimSuffix(v.Text, "."), v.Reason)
		}
	}
	for _, flag := range t.Flags(source) {
		after.add("- Flagged: %s", flag.Words())
	}
	// A repeat inherits the history of the plans that it stands in for.
	seen := map[event.ID]bool{}
	for voids := t.Repeats(); len(voids) > 0; voids = voids[1:] {
		if void := voids[0]; !seen[void.Decision] {
			seen[void.Decision] = true
			repeats.add("- %s repeats %s, which was declared void after its outcome was known (%s). Reason: %s", void.RepeatedBy, void.Plan, outcomeOf(r.Test(void.Plan)), void.Why)
			voids = append(voids, r.Test(void.Plan).Repeats()...)
		}
	}
	if void := t.Void(); void != nil {
		repeats.add("- %s is void, and %s repeats it. Reason: %s", void.Plan, void.RepeatedBy, void.Why)
	}
	noticed := d.section("Concerns that the record shows")
	for _, c := range concerns {
		noticed.add("- %s: %s", c.Level, c.Message)
	}

	if t.Decided() {
		state.add("Plan %s was decided by %s (%s).", t.ID(), event.Join(event.IDs(t.Runs), ", "), outcomeOf(t))
	} else {
		state.add("Plan %s is not decided yet: %s.", t.ID(), t.Progress())
	}
	if n := len(before.Paragraphs) + len(after.Paragraphs) + len(repeats.Paragraphs); n > 0 {
		state.add("The record shows %s from the plan as it was first registered.", prose.Count(n, "departure"))
	} else {
		state.add("The record shows no deviation from the plan.")
	}
	d.Sections = slices.DeleteFunc(d.Sections, func(s *Section) bool { return len(s.Paragraphs) == 0 })
	d.addRegistration(t)
	return d
}

func outcomeOf(t *record.Test) string {
	var outcomes []string
	for _, v := range t.Verdicts() {
		outcomes = append(outcomes, string(v.Hypothesis)+" "+strings.ReplaceAll(string(cmp.Or(v.Result(), "not judged")), "_", " "))
	}
	return cmp.Or(strings.Join(outcomes, ", "), "an estimate")
}
