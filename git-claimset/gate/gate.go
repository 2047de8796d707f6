// Package gate implements --fail-on: optional checks, stricter than the rules,
// that a valid record can fail.
package gate

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/internal/concern"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// A Name names a gate. It is also the rule of the violations that it gives.
type Name string

// Concerns is the gate that fails on a serious concern, as audit does.
const Concerns Name = "concerns"

// A Study is what the gates look at.
type Study struct {
	*record.Record
	Receipts []record.Receipt
	// Pushed is set if the record was read from its remote, and so is anchored.
	Pushed bool
	Code   record.Code
	Graph  *graph.Graph
	// Concerns returns the concerns about the study. If it is nil, they are found
	// from Record and Code alone.
	Concerns func() concern.List
}

type gate struct {
	name  Name
	check func(s Study, fail failure)
}

type failure func(id event.ID, format string, args ...any)

var gates = []gate{
	{"flags", Study.flags},
	{"undecided", Study.undecided},
	{"unreported", Study.unreported},
	{"unsupported", Study.unsupported},
	{"relayed", Study.relayed},
	{"unanchored", Study.unanchored},
	{"at-risk", Study.atRisk},
	{"unsigned", Study.unsigned},
	{Concerns, Study.concerns},
}

// Names lists the gates.
func Names() []Name {
	names := make([]Name, len(gates))
	for i, g := range gates {
		names[i] = g.name
	}
	return names
}

// Check runs the named gates, and returns their failures.
func (s Study) Check(names []Name) (found []*rules.Violation) {
	for _, g := range gates {
		if slices.Contains(names, g.name) && s.Head() != nil {
			g.check(s, func(id event.ID, format string, args ...any) {
				v := rules.Refuse(rules.Rule(g.name), format, args...)
				if v.Event = id; s.Get(id) != nil { // it may be in an open log
					v = v.At(s.Get(id))
				}
				found = append(found, v)
			})
		}
	}
	return found
}

func (s Study) flags(fail failure) {
	for _, t := range s.Tests() {
		for _, flag := range t.Flags(s.Code) {
			fail(t.ID(), "the test is flagged %s", flag)
		}
	}
}

func (s Study) undecided(fail failure) {
	for _, t := range s.PendingTests() {
		fail(t.ID(), "the plan has %d of its %s", len(t.Runs), prose.Count(t.Plan.RunsNeeded(), "deciding run"))
	}
}

func (s Study) unreported(fail failure) {
	for _, t := range s.Tests() {
		for _, v := range t.Verdicts() {
			if t.Decided() && v.Recorded == nil {
				fail(t.ID(), "the plan is decided, and its verdict on %s is not recorded", v.Hypothesis)
			}
		}
	}
	for _, h := range s.Unreported() {
		fail(h.ID, "it has a result, but no paper reports its question")
	}
}

func (s Study) unsupported(fail failure) {
	for _, t := range s.Tests() {
		if t.Void() != nil {
			continue // its repeat is judged in its place (L37)
		}
		for _, v := range t.Verdicts() {
			if outcome := v.Result(); outcome != "" && outcome != event.Supported {
				fail(t.ID(), "its verdict on %s is %s", v.Hypothesis, outcome)
			}
		}
	}
}

func (s Study) relayed(fail failure) {
	for _, a := range s.Approvals() {
		if a.Relayed && a.Confirmed == "" && (a.Outdated == "" || s.wasRunUnder(a.Target)) {
			fail(a.ID, "the approval of %s was relayed, and %s has not confirmed it", a.Target, a.OnBehalfOf)
		}
	}
}

func (s Study) wasRunUnder(version event.ID) bool {
	t := s.Test(version)
	return t != nil && t.ID() == version && len(t.Runs) > 0
}

func (s Study) unanchored(fail failure) {
	for _, t := range s.Tests() {
		if len(t.Runs) > 0 && record.AnchorBetween(s.Receipts, t.Version, t.Runs[0]) == nil {
			fail(t.ID(), "the plan was not anchored before its run %s", t.Runs[0].ID)
		}
	}
	if head := s.Head(); !s.Pushed && record.AnchorBetween(s.Receipts, head, nil) == nil {
		fail(head.ID, "the latest event is not anchored")
	}
}

func (s Study) concerns(fail failure) {
	find := s.Concerns
	if find == nil {
		find = func() concern.List { return concern.Find(concern.Study{Record: s.Record, Code: s.Code}).All }
	}
	for _, c := range find().Serious() {
		fail(c.Subject(), "%s: %s", c.Code, c.Message)
	}
}

func (s Study) atRisk(fail failure) {
	for _, c := range s.Graph.Assess().Concerns {
		if c.Mark == graph.MarkAtRisk {
			fail(c.ID, "it is at risk: %s", c.Why())
		}
	}
}
