package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// A reason says why a verdict gives no claim.
type reason string

const (
	defective reason = "defective" // its plan is void
	reworded  reason = "reworded"  // a later formal verdict replaces it
	revised   reason = "revised"   // it is formal, and its hypothesis was revised
	abandoned reason = "abandoned" // it is formal, and its hypothesis was abandoned
)

// A notClaimed is a verdict that is counted, but gives no claim.
type notClaimed struct {
	LabEvent  event.ID       `json:"lab_event"`
	LabPlan   event.ID       `json:"lab_plan"`
	Outcome   event.Standing `json:"outcome,omitempty"`
	Because   reason         `json:"because"`
	Into      string         `json:"into,omitempty"` // the claim that takes its place
	Runs      []event.ID     `json:"runs,omitempty"`
	Why       string         `json:"why"`
	Statement string         `json:"statement,omitempty"`
}

// maxNotClaimedStatement is the length that rule 99 allows.
const maxNotClaimedStatement = 200

func (o outcome) isFormal() bool { return o.rule != nil && o.rule.Framework == "formal" }

// claimed returns those outcomes of one hypothesis that give a claim, and sets the rest aside.
func (b *builder) claimed(outcomes []outcome) (kept []outcome) {
	if !b.features.notClaimed {
		return outcomes
	}
	stands := func(o outcome) bool { return o.isFormal() && o.test.Void() == nil }
	for i, o := range outcomes {
		switch closing := b.closingStatus(o.hypothesis.ID); {
		case o.test != nil && o.test.Void() != nil:
			b.setAside(o, defective)
		case !o.isFormal():
			kept = append(kept, o)
		case closing != nil:
			b.setAside(o, map[event.Standing]reason{event.Revised: revised, event.Abandoned: abandoned}[closing.To]).Why = closing.Rationale
		case slices.ContainsFunc(outcomes[i+1:], stands):
			later := outcomes[i+1+slices.IndexFunc(outcomes[i+1:], stands)]
			why := fmt.Sprintf("Plan %s decided the hypothesis again.", later.test.ID())
			if status := record.Body[event.Status](b.record, o.status); status != nil {
				why += " " + status.Rationale
			}
			b.setAside(o, reworded).Why = why
		default:
			// A proof settles the wording of its statement, so the verdict's version counts, not the plan's.
			o.hypothesis = cmp.Or(b.record.AsOf(o.hypothesis.ID, cmp.Or(o.status, o.test.ID())), o.hypothesis)
			kept = append(kept, o)
		}
	}
	return kept
}

// closingStatus returns the last status that revised or abandoned a hypothesis, or nil.
func (b *builder) closingStatus(h event.ID) *event.Status {
	for _, e := range slices.Backward(b.record.Statuses(h)) {
		if status := event.As[event.Status](e); status.To == event.Revised || status.To == event.Abandoned {
			return status
		}
	}
	return nil
}

// setAside adds a verdict to those that give no claim, and returns its entry.
func (b *builder) setAside(o outcome, because reason) *notClaimed {
	entry := &notClaimed{LabEvent: o.hypothesis.ID, LabPlan: o.test.ID(), Outcome: o.outcome, Because: because}
	if h := event.As[event.Hypothesis](o.hypothesis); h != nil {
		plain := event.ReplaceMarks(h.Statement, func(m event.Mark) string { return m.Text })
		entry.Statement = prose.Brief(plain, maxNotClaimedStatement)
	}
	if void := o.test.Void(); void != nil {
		entry.Runs, entry.Why = event.IDs(o.deciding), void.Why
		for _, id := range void.Defects {
			if defect := record.Body[event.Deviation](b.record, id); defect != nil {
				entry.Why += " " + defect.Text
			}
		}
	}
	b.notClaimed = append(b.notClaimed, entry)
	return entry
}

// listNotClaimed returns the verdicts that were set aside, each with the claim
// that takes its place. It is called once all claims have their IDs.
func (b *builder) listNotClaimed() canon.Value {
	if len(b.notClaimed) == 0 {
		return ""
	}
	for _, entry := range b.notClaimed {
		switch entry.Because {
		case defective:
			entry.Into = b.claimOf(entry.LabEvent, b.lastRepeat(entry.LabPlan))
		case reworded:
			entry.Into = b.claimOf(entry.LabEvent, "")
		case revised:
			entry.Into = b.claimOfRevision(entry.LabEvent)
		}
	}
	return canon.Marshal(b.notClaimed)
}

// lastRepeat follows a void plan through its repeats to the one that is not void.
func (b *builder) lastRepeat(plan event.ID) event.ID {
	for range b.record.Voidings() {
		if void := b.record.Test(plan).Void(); void != nil {
			plan = void.RepeatedBy
		}
	}
	return plan
}

// claimOfRevision follows a hypothesis through its revisions to the first that has a claim.
func (b *builder) claimOfRevision(h event.ID) string {
	for range b.record.All(event.TypeStatus) { // a bound, since revisions can form a circle
		closing := b.closingStatus(h)
		if closing == nil || closing.RevisedTo == "" {
			break
		}
		h = closing.RevisedTo
		if claim := b.claimOf(h, ""); claim != "" {
			return claim
		}
	}
	return ""
}

// claimOf returns the last claim on a hypothesis, under plan if one is given, or
// the claim of an estimation plan. It returns "" if there is none.
func (b *builder) claimOf(h, plan event.ID) string {
	for _, c := range slices.Backward(b.Draft.Claims) {
		switch {
		case c.Estimate != nil && plan != "" && b.record.Same(c.Estimate.LabPlan, plan):
		case c.Hypothesis == nil || !b.record.Same(c.Hypothesis.LabEvent, h):
			continue
		case plan != "" && (c.Test == nil || !b.record.Same(c.Test.LabPlan, plan)):
			continue
		}
		return c.ID
	}
	return ""
}

// noteVoid tells readers that a claim comes from a void plan, or from the repeat of one.
func (b *builder) noteVoid(c *Claim, t *record.Test) {
	if void := t.Void(); void != nil {
		b.tell("claims."+c.ID, "%s (%s): version %s cannot mark a verdict as void, so say in this claim that it is not relied on", void, void.Why, b.features.version)
	}
	for _, void := range b.record.Voidings() {
		repeat := void.RepeatedBy
		if b.features.notClaimed { // a void repeat has no claim to carry the limitation
			repeat = b.lastRepeat(repeat)
		}
		if !b.record.Same(repeat, t.ID()) {
			continue
		}
		l := b.addLimitation(c, "analytic_flexibility", fmt.Sprintf("Plan %s repeats plan %s, which is void because of a defect: %s. The repeat was planned after the void runs.",
			t.ID(), void.Plan, strings.TrimSuffix(void.Why, ".")))
		if b.features.notClaimed {
			l.Category, l.Mitigation = "deviation", "partial"
		}
		b.mapID(b.record.Get(void.Decision), l.ID)
		b.tell("limitations."+l.ID, "say what the void runs of %s could have revealed before %s was planned", void.Plan, t.ID())
	}
}
