package export

import (
	"cmp"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/qualitative"
)

// creditRoles are the CRediT roles that a record can show, in order, each with
// the types of event that earn it.
var creditRoles = canon.Map[[]event.Type]{
	{Key: "conceptualization", Value: []event.Type{event.TypeQuestion, event.TypeHypothesis}},
	{Key: "methodology", Value: []event.Type{event.TypePlan, event.TypeTerm, event.TypeAssumption}},
	{Key: "formal_analysis", Value: []event.Type{event.TypeRun}},
	{Key: "data_curation", Value: []event.Type{event.TypeSource, event.TypeArtefact}},
	{Key: "investigation", Value: []event.Type{qualitative.TypeCoding}},
	{Key: "validation", Value: []event.Type{event.TypeCheck}},
	{Key: "supervision", Value: []event.Type{event.TypeApproval}},
}

// addCredit gives each contributor the roles that their events show.
func (b *builder) addCredit() {
	if !b.features.notClaimed {
		return
	}
	type work struct {
		contributor string
		kind        event.Type
	}
	done := map[work]bool{}
	for _, role := range creditRoles {
		for _, kind := range role.Value {
			for _, e := range b.record.All(kind) {
				contributor, _ := b.idOf(creditedActor(e))
				done[work{contributor, kind}] = true
			}
		}
		for i, c := range b.Draft.Contributors {
			if slices.ContainsFunc(role.Value, func(kind event.Type) bool { return done[work{c.ID, kind}] }) {
				b.Draft.Contributors[i].CreditRoles = append(c.CreditRoles, role.Key)
			}
		}
	}
	b.todo("contributors", "ask each person to confirm their credit_roles")
}

// creditedActor returns who earns the credit for an event, or "" if it earns none.
func creditedActor(e *event.Event) event.ID {
	switch body := e.Body().(type) {
	case *event.Approval:
		return cmp.Or(body.OnBehalfOf, e.By)
	case *event.Check:
		return cmp.Or(body.OnBehalfOf, e.By)
	case *event.Artefact:
		if body.Kind != "data" {
			return ""
		}
	}
	return e.By
}
