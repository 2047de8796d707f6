package record

import (
	"slices"
	"strings"

	"claimset/git-claimset/event"
)

// Results returns the results of a run, whether they are rows or events. A
// withheld result is counted with the run that it follows.
func (r *Record) Results(run event.ID) []*event.Event {
	if rows := r.rows(run); len(rows) > 0 {
		return rows
	}
	return r.resultEvents(run)
}

func (r *Record) resultEvents(run event.ID) []*event.Event {
	r.indexMu.Lock()
	defer r.indexMu.Unlock()
	r.results.update(r.byType[event.TypeResult], r.runOfResult)
	return slices.Clip(r.results.groups[run])
}

func (r *Record) runOfResult(e *event.Event) event.ID {
	// Fast path: nearly every result ends like this, so it need not be parsed.
	if head, usual := strings.CutSuffix(string(e.Raw), `","source":"results.json"}`); usual {
		if i := strings.LastIndexAny(head, `"\`) + 1; strings.HasSuffix(head[:i], `,"run":"`) {
			return event.ID(head[i:])
		}
	}
	if id, ok := e.Raw.Get("run").Text(); ok {
		return event.ID(id)
	}
	for _, run := range slices.Backward(r.byType[event.TypeRun]) {
		if r.Before(run.ID, e.ID) && run.ID.Log() == e.ID.Log() {
			return run.ID
		}
	}
	return ""
}

// RunOf returns the run that id is, or is a result of, or "".
func (r *Record) RunOf(id event.ID) event.ID {
	if t, _ := r.findRow(id); t != nil {
		return t.run.ID
	}
	switch e := r.Get(id); {
	case e == nil:
	case e.Type == event.TypeRun:
		return id
	case e.Type == event.TypeResult:
		return r.runOfResult(e)
	}
	return ""
}

// RunsBehind returns the runs that ids name, directly or through their
// results, in the order of the log.
func (r *Record) RunsBehind(ids []event.ID) []*event.Event {
	var runs []*event.Event
	for _, id := range ids {
		if run := r.Get(r.RunOf(id)); run != nil && !slices.Contains(runs, run) {
			runs = append(runs, run)
		}
	}
	slices.SortFunc(runs, func(a, b *event.Event) int { return r.Position(a.ID) - r.Position(b.ID) })
	return runs
}
