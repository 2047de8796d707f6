package graph

import (
	"fmt"
	"path"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A Cause is one reason to look at something again.
type Cause struct {
	// ID is the event that is at fault, and Text says how, beginning with that ID.
	ID   event.ID `json:"id"`
	Text string   `json:"text"`
	// Since is the event with which the fault entered the record. A change in a
	// data file has none, but has the file's present hash.
	Since event.ID   `json:"since,omitempty"`
	Hash  canon.Hash `json:"hash,omitempty"`
}

func causef(id, since event.ID, format string, args ...any) Cause {
	return Cause{ID: id, Since: since, Text: string(id) + " " + fmt.Sprintf(format, args...)}
}

// checksOf returns the checks of a node. A finding also has the checks of its hypothesis.
func (g *Graph) checksOf(id event.ID) []*event.Event {
	if e := g.Record.Get(id); e != nil && e.Type == event.TypeStatus {
		if status := event.As[event.Status](e); status != nil {
			return slices.Concat(g.checks[id], g.checks[g.node(status.Target)])
		}
	}
	return g.checks[id]
}

// Fallen returns why id is not valid as evidence: it is disputed, or is a run
// that did not succeed or was retracted, a hypothesis that was abandoned, or a void
// plan or its run.
func (g *Graph) Fallen(id event.ID) []Cause {
	e := g.Record.Latest(id)
	if e == nil {
		return nil
	}
	var causes []Cause
	for _, check := range g.checksOf(e.ID) {
		if record.IsOpenDispute(check) {
			causes = append(causes, causef(g.node(event.As[event.Check](check).Target), check.ID, "is disputed in %s", check.ID))
		}
	}
	if failed(e) {
		causes = append(causes, causef(e.ID, e.ID, "ended as %s", event.As[event.Run](e).ExitStatus))
	}
	if retraction, ok := g.retracted[e.ID]; ok {
		causes = append(causes, causef(e.ID, retraction.Decision, "was retracted in %s", retraction.Decision))
	}
	if void := g.void[e.ID]; void != nil {
		causes = append(causes, causef(e.ID, void.Decision, "is void by %s", void.Decision))
	}
	if standing, status := g.Record.Standing(e.ID); standing == event.Abandoned {
		causes = append(causes, causef(e.ID, status.ID, "was abandoned in %s", status.ID))
	}
	return causes
}

// AtRisk returns the faults (see Fallen) of everything that id depends on.
func (g *Graph) AtRisk(id event.ID) []Cause {
	id = g.node(id)
	var causes []Cause
	for _, from := range g.upstream([]event.ID{id}, g.stillSupported) {
		if g.stillSupported(from) {
			continue
		}
		for _, edge := range g.Basis(from) {
			for _, cause := range g.faultsAt(edge) {
				if cause.ID != id && !slices.Contains(causes, cause) {
					causes = append(causes, cause)
				}
			}
		}
	}
	return causes
}

func (g *Graph) faultsAt(edge Edge) []Cause {
	causes := append(g.Fallen(edge.To), g.premiseChanged(edge)...)
	if !edge.Whole() {
		return causes
	}
	results := g.Record.Results(edge.To)
	if edge.Relation == BasedOn && len(results) == 0 {
		// A decision that was prompted by a crash uses no result of that run.
		return slices.DeleteFunc(causes, func(c Cause) bool { return c.Since == edge.To })
	}
	for _, result := range results {
		if len(g.checks[result.ID]) > 0 {
			causes = append(causes, g.Fallen(result.ID)...)
		}
	}
	return causes
}

// stillSupported reports whether id is a hypothesis with several findings, of
// which one has no fault. Faults in the others then do not matter.
func (g *Graph) stillSupported(id event.ID) bool {
	if len(g.Record.Statuses(id)) < 2 {
		return false
	}
	if _, known := g.supported[id]; !known {
		g.supported[id] = false // for a finding that cites its own hypothesis
		g.supported[id] = slices.ContainsFunc(g.Basis(id), func(edge Edge) bool {
			return edge.Relation == SettledBy && len(g.Fallen(edge.To)) == 0 && len(g.AtRisk(edge.To)) == 0
		})
	}
	return g.supported[id]
}

// Stale returns the changes in the data that id, or any run it depends on, declared.
func (g *Graph) Stale(id event.ID) []Cause {
	var causes []Cause
	for _, id := range g.upstream([]event.ID{id}, nil) {
		if e := g.Record.Get(id); e.Type == event.TypeRun {
			causes = append(causes, g.changedData(e)...)
		}
	}
	return causes
}

func (g *Graph) changedData(e *event.Event) []Cause {
	run := event.As[event.Run](e)
	if _, known := g.changes[e.ID]; known || run == nil {
		return g.changes[e.ID]
	}
	var causes []Cause
	for _, file := range run.Data {
		if now := g.PresentHash(e, file); now != file.Hash {
			cause := causef(e.ID, "", "read %s, which has changed since", file.Path)
			cause.Hash = now
			causes = append(causes, cause)
		}
	}
	g.changes[e.ID] = causes
	return causes
}

// PresentHash returns the hash that a data file of a run has now. Where the file
// is not available, that is the last hash that the record gives for its path.
func (g *Graph) PresentHash(run *event.Event, file event.File) canon.Hash {
	where := g.locate(run, file)
	if hash := g.files.DataHash(where); hash != "" {
		return hash
	}
	if g.declared == nil {
		g.declared = map[string]canon.Hash{}
		for _, e := range g.Record.Events() {
			for _, file := range declared(e) {
				g.declared[g.locate(e, file)] = file.Hash
			}
		}
	}
	return g.declared[where]
}

func (g *Graph) locate(e *event.Event, file event.File) string {
	return path.Clean(g.Record.Locate(e, file.Path))
}

// declared returns the files outside the record whose hash e gives.
func declared(e *event.Event) []event.File {
	if e.Type != event.TypeRun && e.Type != event.TypeArtefact {
		return nil
	}
	if run := event.As[event.Run](e); run != nil {
		return run.Data
	}
	return slices.DeleteFunc(filesOf(e), func(file event.File) bool { return file.Hash == "" })
}

// basisChanged returns what has changed in a decision's basis since it was written.
func (g *Graph) basisChanged(decision event.ID) []Cause {
	r := g.Record
	var causes []Cause
	for _, edge := range g.Basis(decision) {
		if then := r.AsOf(edge.To, decision); then != nil && then.ID != edge.To {
			causes = append(causes, causef(then.ID, edge.To, "was corrected by %s", edge.To))
		}
		h := edge.To
		if status := record.Body[event.Status](r, h); status != nil {
			h = g.node(status.Target)
		}
		then := g.standingBefore(h, decision)
		if now, status := g.Record.Standing(h); now != then && (!now.IsOpen() || !then.IsOpen()) {
			if cause := causef(h, status.ID, "was %s, and is %s since %s", then, now, status.ID); !slices.Contains(causes, cause) {
				causes = append(causes, cause)
			}
		}
	}
	return causes
}

func (g *Graph) standingBefore(hypothesis, moment event.ID) event.Standing {
	for _, e := range slices.Backward(g.Record.Statuses(hypothesis)) {
		if status := event.As[event.Status](g.Record.AsOf(e.ID, moment)); status != nil {
			return status.To
		}
	}
	return event.Open
}
