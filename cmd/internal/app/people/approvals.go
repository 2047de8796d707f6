package people

import (
	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
)

// Approve records an approval.
func Approve(s *app.Session, b *event.Approval) (*lab.Change, error) {
	if err := refuseOldRevision(s, b.Target); err != nil {
		return nil, err
	}
	return s.Append(b)
}

// refuseOldRevision refuses the label of a plan's earlier version. The rules
// cannot: PL1.R1 reaches them as PL1, which stands for the latest.
func refuseOldRevision(s *app.Session, id event.ID) error {
	if id.Type() != event.TypePlan || !s.NamedExactly(id) {
		return nil
	}
	r, err := s.LoadHolding(id)
	if err != nil || r.Latest(id).ID == id {
		return err
	}
	latest := r.Revision(r.Latest(id).ID)
	return rules.Refuse(rules.L23, "%s has been corrected, and an approval applies to the latest version, %s", r.Revision(id), latest).Try("git claimset show %s", latest)
}

// Unconfirmed lists the relayed approvals in r that wait for the session's actor
// or, if that is not a person, for anyone.
func Unconfirmed(s *app.Session, r *record.Record) []record.Approval {
	person := s.Actor(r)
	if r.ActorKind(person) != event.Human {
		person = ""
	}
	return r.Unconfirmed(person)
}

// Confirm gives the named relayed approvals, or else all that wait, in the writer's own name.
func Confirm(s *app.Session, named []event.ID) (*lab.Change, error) {
	if err := (rules.Env{Harness: app.Harness()}).MayConfirm(); err != nil {
		return nil, err
	}
	change, err := s.WriteOnLatest(func(tx *lab.Tx, d lab.Draft) error {
		approvals, err := report.Confirmations(tx.ViewOf(d.By), d.By, named)
		if err != nil {
			return err
		}
		return app.AppendAll(tx, d, approvals...)
	})
	if err == nil && len(change.Events) == 0 {
		s.Say(lab.Info, "there was nothing left to confirm; nothing was written")
	}
	return change, err
}
