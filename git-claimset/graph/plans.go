package graph

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// indexVoids fills g.void with each void plan and its deciding runs.
func (g *Graph) indexVoids() {
	for _, void := range g.Record.Voidings() {
		if t := g.Record.Test(void.Plan); t != nil {
			g.void[g.node(void.Plan)] = void
			for _, run := range t.Runs {
				g.void[run.ID] = void
			}
		}
	}
}

// repeatVerdict returns the verdict that replaces the verdict of a void plan, or
// "" if the plan is not void or the repeat's verdict is not recorded.
func (g *Graph) repeatVerdict(status *event.Status) event.ID {
	void := g.void[g.node(status.Plan)]
	if void == nil {
		return ""
	}
	for _, e := range slices.Backward(g.Record.Statuses(status.Target)) {
		if g.Record.Same(event.As[event.Status](e).Plan, void.RepeatedBy) {
			return e.ID
		}
	}
	return ""
}

// estimateEvidence returns the results that give the values of a decided estimation
// plan. If an estimate is a table or is missing, it returns the whole runs.
func estimateEvidence(t *record.Test) []event.ID {
	if !t.IsEstimation() || !t.Decided() {
		return nil
	}
	ids := event.IDs(t.Runs)
	estimates, _ := t.Estimates()
	for _, e := range estimates {
		if e.Table || len(e.Rows) == 0 {
			return event.IDs(t.Runs)
		}
		ids = append(ids, e.Rows[0].ID)
	}
	return ids
}

// estimates returns the standing of each decided estimation plan that is not void.
func (g *Graph) estimates() []Standing {
	var standings []Standing
	for _, t := range g.Record.Tests() {
		if t.IsEstimation() && t.Decided() && g.void[g.node(t.ID())] == nil {
			standings = append(standings, g.Standing(t.ID()))
		}
	}
	return standings
}

// untestedWithPremises returns the standing of each open hypothesis that requires
// another. One that has a finding is assessed through that.
func (g *Graph) untestedWithPremises() (standings []Standing) {
	for _, e := range g.Record.OpenHypotheses() {
		if len(g.links.Targets(e.ID, record.Requires)) > 0 {
			standings = append(standings, Standing{ID: e.ID, AtRisk: g.AtRisk(e.ID)})
		}
	}
	return standings
}

// premiseChanged returns a cause if an edge cites a hypothesis whose outcome has
// changed since, or requires one that is refuted or revised.
func (g *Graph) premiseChanged(edge Edge) []Cause {
	if now, status := g.Record.Standing(edge.To); edge.Relation == Requires && (now == event.NotSupported || now == event.Revised) {
		return []Cause{causef(edge.To, status.ID, "is required, and is %s since %s", now, status.ID)}
	}
	if edge.Relation != Cites || edge.To.Type() != event.TypeHypothesis {
		return nil
	}
	then := g.standingBefore(edge.To, edge.From)
	now, status := g.Record.Standing(edge.To)
	if now == then || now.IsOpen() || now == event.Abandoned || then.IsOpen() && now == event.Supported {
		return nil
	}
	return []Cause{causef(edge.To, status.ID, "was %s as a premise, and is %s since %s", then, now, status.ID)}
}
