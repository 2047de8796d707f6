package people

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
)

// Approve records an approval.
func Approve(s *app.Session, b *event.Approval) (*lab.Change, error) {
	if err := checkVersion(s, b.Target); err != nil {
		return nil, err
	}
	return s.Write(func(tx *lab.Tx, d lab.Draft) error {
		r := tx.ViewOf(d.By)
		if plan := r.Latest(b.Target); plan != nil {
			if approver := r.Approver(plan.ID); approver != "" && !r.Same(approver, cmp.Or(b.OnBehalfOf, d.By)) {
				s.Say(lab.Warning, "%s names %s as its approver, so this approval does not let it run", b.Target, approver)
			}
		}
		return app.AppendAll(tx, d, b)
	})
}

// Reject records a person's no to the plan that b targets. It fetches first, since
// the answer depends on whether the plan has been run.
func Reject(s *app.Session, b *event.Approval) (*lab.Change, error) {
	switch {
	case b.Target.Type() != event.TypePlan:
		return nil, app.Usagef("only a plan can be rejected").
			Try(`git claimset check %s --outcome disputed --extent full --notes "…"`, event.ShellWords(string(b.Target)))
	case s.Supersedes != "":
		return nil, app.Usagef("a rejection corrects no event: it withdraws your approval by itself").Try("leave out --supersedes")
	case b.OnBehalfOf != "" && event.Blank(b.Words):
		return nil, rules.Refuse(rules.L22, "a rejection relayed for %s must quote their words", b.OnBehalfOf).Try(`add --words "their reply"`)
	}
	return s.WriteOnLatest(func(tx *lab.Tx, d lab.Draft) error {
		plan := b.Target
		if latest := tx.ViewOf(d.By).Latest(plan); latest != nil {
			plan = latest.ID
		}
		return app.AppendAll(tx, d, record.Reject(plan, reasonIn(b), b.OnBehalfOf))
	})
}

// reasonIn puts all that was said into one text, since a decision has no other field for it.
func reasonIn(b *event.Approval) string {
	parts := []string{b.Comment, "", string(b.GivenAt), b.Channel}
	if b.Words != "" {
		parts[1] = "“" + b.Words + "”"
	}
	return cmp.Or(strings.Join(slices.DeleteFunc(parts, event.Blank), "; "), "no reason was given")
}

// checkVersion stops a person from approving, unawares, a version of a plan that they
// have not read. The rules cannot, since they take any version's ID for the latest.
func checkVersion(s *app.Session, id event.ID) error {
	if id.Type() != event.TypePlan {
		return nil
	}
	r, err := s.LoadHolding(id)
	if err != nil || r.Get(id) == nil || r.Latest(id).ID == id {
		return err
	}
	latest := r.Latest(id).ID
	corrected := fmt.Sprintf("%s has been corrected, and an approval applies to the latest version, %s", r.Labelled(id), r.Labelled(latest))
	if s.NamedExactly(id) || r.Approver(latest) != "" {
		return rules.Refuse(rules.L23, "%s", corrected).Try("read it with git claimset show %s --diff, and approve %[1]s", latest)
	}
	s.Say(lab.Warning, "%s", corrected)
	return nil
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
