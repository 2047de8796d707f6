package record

import (
	"slices"

	"claimset/git-claimset/event"
)

// Trail returns every version of the events that concern a hypothesis, in the
// order of the log: its question, terms and assumptions, its plans with their
// approvals, runs and deviations, its statuses with the runs they cite, and the
// checks, decisions and notes about any of these. Results are left to their runs.
func (r *Record) Trail(hypothesis event.ID) []*event.Event {
	in := map[event.ID]bool{r.Root(hypothesis): true}
	has := func(id event.ID) bool { return in[r.Root(id)] || in[r.RunOf(id)] }
	add := func(ids ...event.ID) {
		for _, id := range ids {
			if r.Get(id) != nil {
				in[r.Root(id)] = true
			}
		}
	}
	for _, version := range r.Chain(hypothesis) {
		for _, ref := range event.Refs(version.Body()) {
			if t := ref.ID.Type(); t == event.TypeQuestion || t == event.TypeTerm || t == event.TypeAssumption {
				add(ref.ID)
			}
		}
	}
	isIt := func(id event.ID) bool { return r.Same(id, hypothesis) }
	// Each type comes after those that it can name.
	for _, t := range []event.Type{event.TypePlan, event.TypeRun, event.TypeDeviation, event.TypeStatus, event.TypeApproval} {
		for _, e := range r.All(t) {
			var belongs bool
			switch b := e.Body().(type) {
			case *event.Plan:
				belongs = slices.ContainsFunc(b.Hypotheses, isIt)
			case *event.Run:
				belongs = has(b.Plan)
			case *event.Deviation:
				belongs = has(b.Plan)
			case *event.Approval:
				belongs = has(b.Target)
			case *event.Status:
				if belongs = isIt(b.Target); belongs {
					add(event.IDs(r.RunsBehind(b.Evidence))...)
				}
			}
			if belongs {
				add(e.ID)
			}
		}
	}
	var remarks []event.ID
	for _, e := range slices.Concat(r.All(event.TypeCheck), r.All(event.TypeDecision), r.All(event.TypeNote)) {
		if slices.ContainsFunc(event.Refs(e.Body()), func(ref event.Ref) bool { return has(ref.ID) }) {
			remarks = append(remarks, e.ID)
		}
	}
	add(remarks...)

	var trail []*event.Event
	for id := range in {
		trail = append(trail, r.Chain(id)...)
	}
	slices.SortFunc(trail, func(a, b *event.Event) int { return r.Position(a.ID) - r.Position(b.ID) })
	return trail
}

// OpenDisputes returns the checks that dispute something and have no resolution.
func (r *Record) OpenDisputes() []*event.Event {
	return slices.DeleteFunc(r.Current(event.TypeCheck), func(e *event.Event) bool { return !IsOpenDispute(e) })
}

// IsOpenDispute reports whether e disputes something and has no resolution.
func IsOpenDispute(e *event.Event) bool {
	check := event.As[event.Check](e)
	return check != nil && check.Outcome == event.Disputed && check.Resolution == ""
}
