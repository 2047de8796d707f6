package record

import (
	"cmp"
	"maps"
	"slices"

	"claimset/git-claimset/event"
)

// Trails is an index of the events related to each hypothesis and plan. It does
// not see events that are added to the record later.
type Trails struct {
	record *Record
	// about holds events under the first ID of each event that they are about.
	about map[event.ID][]*event.Event
}

// Trails builds the index.
func (r *Record) Trails() Trails {
	t := Trails{r, map[event.ID][]*event.Event{}}
	for _, e := range r.events {
		for _, id := range subjectsOf(e) {
			subject := cmp.Or(r.RunOf(id), r.Root(id))
			t.about[subject] = append(t.about[subject], e)
		}
	}
	return t
}

func subjectsOf(e *event.Event) (ids []event.ID) {
	if e.Type == event.TypeResult {
		return nil
	}
	switch b := e.Body().(type) {
	case *event.Plan:
		return b.Hypotheses
	case *event.Run:
		return []event.ID{b.Plan}
	case *event.Deviation:
		return []event.ID{b.Plan}
	case *event.Status:
		return []event.ID{b.Target}
	case *event.Approval:
		return []event.ID{b.Target}
	case *event.Check, *event.Decision, *event.Note:
		for _, ref := range event.Refs(b) {
			ids = append(ids, ref.ID)
		}
	}
	return ids
}

// Of returns the trail of a hypothesis or a plan: every version, in the order of
// the log, of its question, terms and assumptions, its plans with their approvals,
// runs and deviations, its statuses with the runs they cite, and the checks,
// decisions and notes about any of these. Results are left to their runs.
func (t Trails) Of(subject event.ID) []*event.Event {
	r := t.record
	in := map[event.ID]bool{r.Root(subject): true}
	for _, version := range r.Chain(subject) {
		for _, ref := range event.Refs(version.Body()) {
			if kind := ref.ID.Type(); kind == event.TypeQuestion || kind == event.TypeTerm || kind == event.TypeAssumption {
				in[r.Root(ref.ID)] = true
			}
		}
	}
	follow := func(types ...event.Type) {
		for _, id := range slices.Collect(maps.Keys(in)) {
			for _, e := range t.about[id] {
				if !slices.Contains(types, e.Type) {
					continue
				}
				in[r.Root(e.ID)] = true
				if status := event.As[event.Status](e); status != nil {
					for _, run := range r.RunsBehind(status.Evidence) {
						in[run.ID] = true
					}
				}
			}
		}
	}
	// Each type comes after those that it can be about.
	follow(event.TypePlan, event.TypeStatus)
	follow(event.TypeRun, event.TypeDeviation)
	follow(event.TypeApproval)
	follow(event.TypeCheck, event.TypeDecision, event.TypeNote)

	var trail []*event.Event
	for id := range in {
		trail = append(trail, r.Chain(id)...)
	}
	slices.SortFunc(trail, func(a, b *event.Event) int { return r.Position(a.ID) - r.Position(b.ID) })
	return trail
}
