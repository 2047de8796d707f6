package labtest

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// Edit patches the body of an event in the named log, lets change (which may
// be nil) alter its header, and recomputes the chain from there on.
func (l *Lab) Edit(log string, id event.ID, patch string, change func(*event.Header)) {
	l.replace(log, id, func(e *event.Event) []*event.Event {
		h, body := e.Header, Patch(e.Raw, patch)
		if change != nil {
			change(&h)
		}
		if e.Withheld() {
			return []*event.Event{event.Assemble(h, body)}
		}
		return []*event.Event{event.New(h, body)}
	})
}

// Withhold replaces a body as publication does (§8), which changes no hash.
func (l *Lab) Withhold(log string, id event.ID) {
	l.replace(log, id, func(e *event.Event) []*event.Event {
		return []*event.Event{event.Assemble(e.Header, canon.Marshal(event.Withheld{Withheld: true, Reason: "personal_data"}))}
	})
}

// Remove takes an event out of the named log, and recomputes the chain.
func (l *Lab) Remove(log string, id event.ID) {
	l.replace(log, id, func(*event.Event) []*event.Event { return nil })
}

// Delay moves an event to the end of the named log.
func (l *Lab) Delay(log string, id event.ID) {
	from, i := l.find(log, id)
	e := from.Events[i]
	l.Remove(log, id)
	l.chain(log, e.Header, e.Raw)
}

func (l *Lab) find(name string, id event.ID) (*record.Log, int) {
	if log := l.Log(name); log != nil {
		if i := slices.IndexFunc(log.Events, func(e *event.Event) bool { return e.ID == id }); i >= 0 {
			return log, i
		}
	}
	panic("labtest: " + record.LogPath(name) + " does not hold " + string(id))
}

func (l *Lab) replace(name string, id event.ID, with func(*event.Event) []*event.Event) {
	log, i := l.find(name, id)
	prev := log.Events[i].Prev // an agent log keeps its base
	rest := append(with(log.Events[i]), log.Events[i+1:]...)
	log.Events = slices.Clip(log.Events[:i])
	for _, e := range rest {
		h := e.Header
		h.Seq, h.Prev = len(log.Events)+1, prev
		e = event.Assemble(h, e.Raw)
		log.Events, prev = append(log.Events, e), e.Hash()
	}
}
