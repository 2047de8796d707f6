// Package record computes the state of a study from its events: corrections, the
// runs that decide each plan, verdicts, flags and anchors. It does no I/O, and
// does not assume that the events obey the rules.
package record

import (
	"slices"
	"sync"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// A Record is what one writer sees: the main log, or the main log up to a base
// followed by that writer's own log (§3.5). Several goroutines may read it at
// once, as long as none calls Add or Branch.
type Record struct {
	Features event.Features
	// Log names the agent log that new events go to; "" is the main log.
	Log string
	// Rows reads the results that runs keep in files. If it is nil, they are unknown.
	Rows RowReader

	events     []*event.Event
	base       int // how many of the events come before Log's own
	position   positions
	correction map[event.ID]*event.Event
	byType     map[event.Type][]*event.Event
	bindings   []Binding

	// Indexes that need bodies are brought up to date only when asked for.
	indexMu      sync.Mutex
	results      index
	confirmatory index
	statuses     index

	tablesMu sync.Mutex
	tables   map[event.ID]*table
	rowCache rowCache
}

// An index groups the events of one type by a key. Seen counts those indexed so far.
type index struct {
	groups map[event.ID][]*event.Event
	seen   int
}

func (x *index) update(events []*event.Event, key func(*event.Event) event.ID) {
	if x.groups == nil {
		x.groups = map[event.ID][]*event.Event{}
	}
	for ; x.seen < len(events); x.seen++ {
		k := key(events[x.seen])
		x.groups[k] = append(x.groups[k], events[x.seen])
	}
}

// New returns an empty record with room for size events.
func New(size int) *Record {
	return &Record{
		Features:   event.GuessedFeatures(),
		events:     make([]*event.Event, 0, size),
		position:   newPositions(),
		correction: map[event.ID]*event.Event{},
		byType:     map[event.Type][]*event.Event{},
		tables:     map[event.ID]*table{},
	}
}

// Of returns a record that holds events.
func Of(events []*event.Event) *Record {
	r := New(len(events) + 1)
	for _, e := range events {
		r.Add(e)
	}
	return r
}

// Branch starts the named agent log: events added from now on belong to it.
func (r *Record) Branch(log string) { r.Log, r.base = log, len(r.events) }

// Add appends the next event.
func (r *Record) Add(e *event.Event) {
	if len(r.events) == 0 {
		if init := event.As[event.Init](e); init != nil {
			if v, err := event.ParseVersion(init.LabSpecVersion); err == nil {
				r.Features = v.Features()
			}
		}
	}
	if _, taken := r.position.of(e.ID); !taken {
		r.applyKeyChange(e)
		if e.Supersedes != "" {
			if old := r.Get(e.Supersedes); old != nil && old.Type == e.Type && r.correction[old.ID] == nil {
				r.correction[old.ID] = e
			}
		}
		r.position.add(e.ID, len(r.events))
	}
	r.events = append(r.events, e)
	r.byType[e.Type] = append(r.byType[e.Type], e)
}

// Events returns every event in order.
func (r *Record) Events() []*event.Event { return r.events }

// Own returns the events of the log that new events go to.
func (r *Record) Own() []*event.Event { return r.events[r.base:] }

// Owns reports whether id is among the events that Own returns.
func (r *Record) Owns(id event.ID) bool { return r.Position(id) >= r.base }

// Head returns the last event, or nil.
func (r *Record) Head() *event.Event { return last(r.events) }

func last(events []*event.Event) *event.Event {
	if len(events) == 0 {
		return nil
	}
	return events[len(events)-1]
}

// Next returns the seq and prev that the next event must have.
func (r *Record) Next() (seq int, prev canon.Hash) {
	seq, prev = 1, canon.EmptyHash
	if own := last(r.Own()); own != nil {
		seq = own.Seq + 1
	}
	if head := r.Head(); head != nil {
		prev = head.Hash()
	}
	return seq, prev
}

// HighestNumber returns the highest number in the IDs that r.Log has given to
// events of type t (§4.2).
func (r *Record) HighestNumber(t event.Type) int {
	highest, prefix := 0, Prefix(r.Log)
	for _, e := range r.byType[t] {
		if p, _ := e.ID.Parts(); p.Log == prefix {
			highest = max(highest, p.Number)
		}
	}
	return highest
}

// Get returns the event or the row with exactly this ID, or nil.
func (r *Record) Get(id event.ID) *event.Event {
	if i, ok := r.position.of(id); ok {
		return r.events[i]
	}
	if t, k := r.findRow(id); t != nil {
		return t.row(k, r.Rows)
	}
	return nil
}

// Position returns the index of id among the events, or -1. A row has its run's.
func (r *Record) Position(id event.ID) int {
	if i, ok := r.position.of(id); ok {
		return i
	}
	if t, _ := r.findRow(id); t != nil {
		return r.Position(t.run.ID)
	}
	return -1
}

// Before reports whether a was written before b.
func (r *Record) Before(a, b event.ID) bool { return r.Position(a) < r.Position(b) }

// All returns every event of type t, corrections included.
func (r *Record) All(t event.Type) []*event.Event { return r.byType[t] }

// Current returns the latest version of each event of type t, in the order of
// their first versions.
func (r *Record) Current(t event.Type) []*event.Event {
	var current []*event.Event
	for _, e := range r.byType[t] {
		if r.Root(e.ID) == e.ID {
			current = append(current, r.Latest(e.ID))
		}
	}
	return current
}

// Root returns the first ID of id's correction chain (§4.3).
func (r *Record) Root(id event.ID) event.ID {
	for e := r.Get(id); e != nil && r.correction[e.Supersedes] == e; e = r.Get(id) {
		id = e.Supersedes
	}
	return id
}

// Same reports whether a and b are versions of one event.
func (r *Record) Same(a, b event.ID) bool { return r.Root(a) == r.Root(b) }

// Among returns the member of ids that is a version of the same event as id.
func (r *Record) Among(ids []event.ID, id event.ID) (event.ID, bool) {
	i := slices.IndexFunc(ids, func(other event.ID) bool { return r.Same(other, id) })
	if i < 0 {
		return "", false
	}
	return ids[i], true
}

// Chain returns every version of id, oldest first.
func (r *Record) Chain(id event.ID) []*event.Event {
	var chain []*event.Event
	for e := r.Get(r.Root(id)); e != nil; e = r.correction[e.ID] {
		chain = append(chain, e)
	}
	return chain
}

// Latest returns the version that a reference to id resolves to, or nil.
func (r *Record) Latest(id event.ID) *event.Event {
	e := r.Get(id)
	for e != nil && r.correction[e.ID] != nil {
		e = r.correction[e.ID]
	}
	return e
}

// AsOf returns the latest version of id that precedes the event moment, or nil.
func (r *Record) AsOf(id, moment event.ID) *event.Event {
	return last(slices.DeleteFunc(r.Chain(id), func(e *event.Event) bool { return !r.Before(e.ID, moment) }))
}

// Body returns the latest body of id, or nil if it has no readable B.
func Body[B any](r *Record, id event.ID) *B { return event.As[B](r.Latest(id)) }
