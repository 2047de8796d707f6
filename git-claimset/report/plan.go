package report

import (
	"cmp"
	"fmt"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

// PlanLines returns one version of a plan as text, with all that a person needs in
// order to approve it. It returns nil if e is not a readable plan.
func PlanLines(r *record.Record, e *event.Event, found *Concerns) []string {
	plan := event.As[event.Plan](e)
	if plan == nil {
		return nil
	}
	writer := string(e.By)
	if actor := record.Body[event.Actor](r, e.By); actor != nil {
		writer = fmt.Sprintf("%s (%s)", actor.Name, e.By)
	}
	l := lines{fmt.Sprintf("%s, %s plan by %s on %s%s", e.ID, plan.Kind, writer, e.At.Date(), corrections(r, e))}
	// Each is quoted as it stood for this version, since that is what the plan tests.
	quote := func(id event.ID) string {
		then := cmp.Or(r.AsOf(id, e.ID), r.Get(id))
		if then == nil {
			return string(id)
		}
		return string(id) + " " + then.Body().Gist() + when(then != r.Latest(id), " (reworded since)")
	}
	l.section("Tests", convert(plan.Hypotheses, quote))
	if plan.Question != "" {
		l.section("Answers", []string{quote(plan.Question)})
	}
	l.section("Design", strings.Split(plan.Design, "\n"))
	l.section("Analysis", strings.Split(plan.Analysis, "\n"))
	if plan.Planned() {
		l = append(l, "", fmt.Sprintf("Decided by %s:", prose.Count(plan.RunsNeeded(), "run")))
		l = append(l, planRuleLines(plan)...)
	}
	var setup lines
	for _, role := range plan.Setup.Roles() {
		setup.each(role.Key+": ", convert(role.Value, quote))
	}
	l.section("Setup", setup)
	l.section("Data and code", planInputLines(plan))
	l.section("Answers the review comments", plan.Addresses)
	l.section("Concerns", convert(found.OfPlan(e.ID), Concern.String))
	l.section("Approval", planApprovalLines(r, e))
	return l
}

func planInputLines(plan *event.Plan) (l lines) {
	for _, data := range plan.Data {
		l.add("data: %s%s", data.Description, when(data.Hash != "", " ("+canon.Short(data.Hash)+")"))
	}
	for _, file := range plan.Holdout {
		l.add("held out: %s (%s)", file.Path, canon.Short(file.Hash))
	}
	if plan.NewData != "" {
		l.add("new to this test: %s", plan.NewData)
	}
	for _, x := range plan.Exclusions {
		l.add("leaves out %s: %s", x.Name, x.Rule)
	}
	if plan.CodeVersion != "" {
		l.add("commit %.12s%s", plan.CodeVersion, when(plan.IsDirty(), ", with uncommitted changes"))
	}
	return l
}

func planApprovalLines(r *record.Record, e *event.Event) lines {
	l := lines(convert(r.ApprovalsOf(e.ID), record.Approval.String))
	if no := r.Rejection(e.ID); no != nil {
		l.add("%s", no)
	}
	switch t := r.Test(e.ID); {
	case t.Plan.Planned() && t.AwaitsApproval() && r.Latest(e.ID) == e:
		l.add("%s", t.Progress())
		l.add("to say yes: git claimset approve %s", e.ID)
		l.add(`to say no:  git claimset approve %s --reject --comment "…"`, e.ID)
	case len(l) == 0 && !r.NeedsApproval(e.ID):
		l.add("not required")
	}
	return l
}
