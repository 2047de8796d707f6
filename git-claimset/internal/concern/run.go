package concern

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/internal/sweep"
	"claimset/git-claimset/record"
)

// A source is a record that runs and tests are read from: the one being checked,
// another log of its study, or a log of another study.
type source struct {
	*record.Record
	study string // empty for the study being checked
}

// name returns an ID of the source as a message gives it.
func (s *source) name(id event.ID) string {
	if s.study == "" {
		return string(id)
	}
	return string(id) + " of the study " + s.study
}

// own returns id if it belongs to the study being checked, and otherwise "".
func (s *source) own(id event.ID) event.ID {
	if s.study != "" {
		return ""
	}
	return id
}

// A run is a readable run of any source.
type run struct {
	*event.Event
	body     *event.Run
	from     *source
	position int // among the events of its source
	// late is set if the run may follow events that began after it: it was merged or synced
	// later, or was still going on.
	late    bool
	options experiment.Options
	// commandKey is shared by runs that start the same processes. Seeds and parameters
	// are left out: they reach a command only through its words, or through a sweep.
	commandKey string
}

func newRun(e *event.Event, body *event.Run, from *source) *run {
	r := &run{Event: e, body: body, from: from, position: from.Position(e.ID)}
	// Another tool may use the parameter that holds the options for something else.
	if options, err := experiment.OptionsOf(body); err == nil {
		r.options = options
	}
	r.commandKey = strings.Join(append([]string{r.processKey(body.Command)}, r.options.Each...), "\x00")
	return r
}

// processKey identifies a command in the run's folder.
func (r *run) processKey(command []string) string {
	words := append(make([]string, 0, 1+len(command)), r.body.Directory())
	for _, word := range command {
		words = append(words, strings.TrimPrefix(word, "./"))
	}
	return strings.Join(words, "\x00")
}

func (r *run) String() string { return r.from.name(r.ID) }

// precedes reports whether the run came before e, an event of s. Between sources only
// clocks can tell, and a tie counts as earlier. A clock never excuses a run that the log
// puts first, so a wrong one hides nothing within a source.
func (r *run) precedes(e *event.Event, s *source) bool {
	if r.from != s {
		return r.At <= e.At
	}
	return r.position < s.Position(e.ID) || r.arrivedAfter(e, e.At)
}

// precedesRun is precedes for another run, and needs no look-up.
func (r *run) precedesRun(other *run) bool {
	if r.from != other.from {
		return r.At <= other.At || r.seenFrom() < other.body.StartedAt
	}
	return r.position < other.position || r.arrivedAfter(other.Event, other.body.StartedAt)
}

// arrivedAfter reports whether the run follows e in its source, although it came first.
// Began is when e began.
func (r *run) arrivedAfter(e *event.Event, began event.Time) bool {
	switch {
	case !r.late || r.body.Reproduces() == e.ID:
		return false
	case record.WrittenIn(r.Event) != record.WrittenIn(e) && r.At <= e.At: // as it was before the merge
		return true
	}
	return r.seenFrom() < began
}

// seenFrom returns the time from which the run counts as seen. Exploration can be watched
// while it goes on, but two tests that overlap stay in the order of the log.
func (r *run) seenFrom() event.Time {
	if r.body.Label == event.Exploratory {
		return r.body.StartedAt
	}
	return r.body.EndedAt
}

// localID returns the run's ID if it belongs to the study being checked, and otherwise "".
func (r *run) localID() event.ID { return r.from.own(r.ID) }

func (r *run) hasResults() bool { return r.body.Results != nil || len(r.from.Results(r.ID)) > 0 }

// revealed reports whether the run may have shown its writer an answer.
func (r *run) revealed() bool { return r.body.ExitStatus == event.Success || r.hasResults() }

// results returns the run's readable results.
func (r *run) results() []decision.Candidate {
	results, _ := r.from.Candidates([]*event.Event{r.Event})
	return results
}

// reportsVariableOf reports whether the run has a result for any variable that a plan reads.
func (r *run) reportsVariableOf(plan *event.Plan) bool {
	results := r.results()
	return slices.ContainsFunc(plan.Quantities(), func(q canon.Entry[event.Quantity]) bool {
		return slices.ContainsFunc(results, func(c decision.Candidate) bool { return c.Name() == q.Value.Name() })
	})
}

// gaveValuesOf reports whether the run has a value for every quantity of a plan.
func (r *run) gaveValuesOf(plan *event.Plan) bool {
	return !slices.ContainsFunc(decision.Bind(plan.Quantities(), r.results()), func(b decision.Binding) bool { return b.Value == "" })
}

func (r *run) grid() sweep.Grid { return gridOf(r.options.Each) }

// gridOf returns the sweep that --each describes. Without one that can be read, it has a single cell.
func gridOf(each []string) sweep.Grid {
	if grid, err := sweep.ParseGrid(each); err == nil {
		return grid
	}
	return nil
}

// patch returns the hash of the run's uncommitted changes, or "" if it kept none.
func (r *run) patch() canon.Hash {
	if patch := r.body.Stored(event.PatchFile); patch != nil {
		return patch.Hash
	}
	return ""
}
