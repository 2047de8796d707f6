package record

import (
	"fmt"
	"sync"

	"claimset/git-claimset/event"
	"claimset/git-claimset/results"
)

// A RowReader returns the results that a run keeps in a file, or why they are
// not known. It is how a record of v0.23 learns its values without doing I/O.
type RowReader func(id event.ID, run *event.Run) ([]event.Observation, error)

// A table holds the rows of one run. Their IDs follow from the run's event, so
// the file is read only when a value is wanted.
type table struct {
	run  *event.Event
	body *event.Run // nil if it is withheld, and with it the number of rows

	cache *rowCache

	mu     sync.Mutex
	events map[int]*event.Event
}

// tableOf returns the rows of a run, or nil if it has none.
func (r *Record) tableOf(id event.ID) *table {
	if !r.Features.MayHaveRows() {
		return nil
	}
	r.tablesMu.Lock()
	defer r.tablesMu.Unlock()
	if t, known := r.tables[id]; known {
		return t
	}
	i, ok := r.position.of(id)
	if !ok || r.events[i].Type != event.TypeRun {
		return nil
	}
	t := &table{run: r.events[i], body: event.As[event.Run](r.events[i]), cache: &r.rowCache, events: map[int]*event.Event{}}
	if !t.run.Withheld() && (t.body == nil || t.body.Results == nil) {
		t = nil
	}
	r.tables[id] = t
	return t
}

// count returns how many rows are known to exist.
func (t *table) count() int {
	if t.body == nil {
		return 0
	}
	return min(max(t.body.Results.Count, 0), results.MaxEntries)
}

func (t *table) load(read RowReader) ([]event.Observation, error) {
	if t.body == nil {
		return nil, fmt.Errorf("the run %s is withheld", t.run.ID)
	}
	return t.cache.get(t, func() (values []event.Observation, err error) {
		if err = results.ErrAbsent; read != nil {
			values, err = read(t.run.ID, t.body)
		}
		if err != nil {
			err = fmt.Errorf("%s/%s cannot be read: %w", RunDir(t.run.ID), t.body.Results.Path, err)
		}
		return values, err
	})
}

// row returns the k-th row. One whose value is not known reads as withheld.
func (t *table) row(k int, read RowReader) *event.Event {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.events[k] != nil {
		return t.events[k]
	}
	if values, err := t.load(read); err != nil {
		t.events[k] = event.Row(t.run, k, &event.Withheld{Withheld: true, Reason: "unavailable", Comment: err.Error()})
	} else {
		t.events[k] = event.Row(t.run, k, &event.Result{Observation: values[k-1], Run: t.run.ID, Source: t.body.Results.Path})
	}
	return t.events[k]
}

// findRow returns the table that has the row id, or nil, and the row's number.
func (r *Record) findRow(id event.ID) (*table, int) {
	if id == "" || !r.Features.MayHaveRows() {
		return nil, 0
	}
	p, ok := id.Parts()
	k := p.Row
	if !ok || k == 0 {
		return nil, 0
	}
	p.Row = 0
	if t := r.tableOf(p.ID()); t != nil && (k <= t.count() || t.body == nil) {
		return t, k
	}
	return nil, 0
}

// rows returns the results that a run keeps in a file.
func (r *Record) rows(run event.ID) []*event.Event {
	t := r.tableOf(run)
	if t == nil {
		return nil
	}
	rows := make([]*event.Event, t.count())
	for i := range rows {
		rows[i] = t.row(i+1, r.Rows)
	}
	return rows
}

// RowValues returns the results that a run keeps in a file, or why they are not known.
func (r *Record) RowValues(run event.ID) ([]event.Observation, error) {
	if t := r.tableOf(run); t != nil {
		return t.load(r.Rows)
	}
	return nil, nil
}

// UnreadRows says why the rows of one of the runs are not known, or returns nil.
func (r *Record) UnreadRows(runs []*event.Event) error {
	for _, run := range runs {
		if _, err := r.RowValues(run.ID); err != nil {
			return err
		}
	}
	return nil
}

// EventsAndRows is Events with each run followed by its rows.
func (r *Record) EventsAndRows() []*event.Event {
	all := make([]*event.Event, 0, len(r.events))
	for _, e := range r.events {
		if all = append(all, e); e.Type == event.TypeRun {
			all = append(all, r.rows(e.ID)...)
		}
	}
	return all
}
