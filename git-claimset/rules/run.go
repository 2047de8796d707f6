package rules

import (
	"cmp"
	"io/fs"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
)

func (c *Case) run(b *event.Run) {
	if len(b.Command) == 0 {
		c.Break(L3, "a run records its command")
	}
	if OneOf(c, "exit_status", b.ExitStatus, event.ExitStatuses); b.ExitCode != nil && *b.ExitCode != 0 && b.ExitStatus == event.Success {
		c.Break(L3, "a run that exits with code %d is no success", *b.ExitCode)
	}
	OneOf(c, "label", b.Label, []event.Label{event.Confirmatory, event.Exploratory})
	c.files(L13, b.Outputs)
	c.rows(b)
	if b.PlanVersion != "" && !c.Record.Same(b.PlanVersion, b.Plan) {
		c.Break(L5, "plan_version %s is not a version of the run's plan", b.PlanVersion)
	}
	if b.Label == event.Confirmatory {
		c.confirmatory(b)
	}
}

// files checks that a list of files stays inside its folder.
func (c *Case) files(rule Rule, files []event.File) {
	for _, f := range files {
		if !fs.ValidPath(f.Path) || f.Path == "." || !f.Hash.Valid() {
			c.Break(rule, "%q is not a file of the event's own folder with its hash", f.Path)
		}
	}
}

func (c *Case) confirmatory(b *event.Run) {
	r, t := c.Record, c.Record.Test(b.Plan)
	if t == nil {
		if b.Plan == "" || !c.Writing {
			c.Break(L5, "a confirmatory run names a confirmatory plan that was written before it")
		}
		return
	}
	version := r.PlanVersion(c.Event)
	plan := event.As[event.Plan](version)
	if plan != nil && !plan.Planned() {
		c.Break(L5, "%s is an exploratory plan, so a run under it is not confirmatory", version.ID)
		return
	}
	if c.Anchored != nil && !c.Anchored(version, c.Event) {
		c.Break(L5, "%s was not anchored before the run, so nothing outside this clone shows that the plan came first", version.ID).
			Try("push it with git claimset anchor, or add --exploratory")
	}
	c.approved(version.ID, b)
	if !r.Features.DecisionRules {
		return
	}
	if t.Decided() {
		c.Break(L16, "%s was decided by %s, and a test gets no further attempt", b.Plan, event.Join(event.IDs(t.Runs), ", ")).
			Try("see the outcome with git claimset verdict %s; to test again write a new plan, or add --exploratory; after a bug: git claimset retry %[1]s --why …", b.Plan)
	}
	if log := cmp.Or(r.Log, record.WrittenIn(c.Event)); log != "" && record.WrittenIn(r.Get(r.Root(b.Plan))) != log {
		c.Break(L16, "%s is not a plan of %s's own log, so another log could race to run it", b.Plan, log).
			Try("write the plan in this log, or run it after git claimset merge")
	}
}

// Attempt checks that a plan has room for one more attempt beside those that
// are open (L16), and has not been rejected (L23).
func Attempt(r *record.Record, open []record.Attempt, a record.Attempt) *Violation {
	t := r.Test(a.Plan)
	if t == nil {
		return Refuse(L5, "%s is not a plan of this record", a.Plan)
	}
	if no := r.Rejection(a.Plan); no != nil {
		return errRejected(no)
	}
	others := t.Attempts(open)
	switch {
	case !r.Features.DecisionRules || len(t.Runs)+len(others) < t.Plan.RunsNeeded():
		return nil
	case t.Decided() || len(others) == 0:
		return Refuse(L16, "%s was decided by %s, and a test gets no further attempt", a.Plan, event.Join(event.IDs(t.Runs), ", ")).
			Try("git claimset verdict %s", a.Plan)
	}
	return Refuse(L16, "%s has no attempt left: %s is open", a.Plan, others[0]).
		Try("wait for it; if it has died, record it as crashed: git claimset doctor --close %s", others[0].Name())
}

// Closes reports whether the run e is a valid record of the attempt a. The run
// must be confirmatory, unless other runs had already decided the plan.
func Closes(r *record.Record, a record.Attempt, e *event.Event) bool {
	run, t := event.As[event.Run](e), r.Test(a.Plan)
	return run != nil && t != nil && r.Same(run.Plan, a.Plan) &&
		(run.Label == event.Confirmatory && run.PlanVersion == a.Plan || t.Decided() && r.Before(t.Runs[len(t.Runs)-1].ID, e.ID))
}

func (c *Case) result(b *event.Result) {
	if c.Record.Features.Rows {
		c.Break(L4, "from v0.23 on a result is a row of its run's %s, and never an event", results.RowsFile)
		return
	}
	c.Need("variable", b.Name())
	if _, ok := b.Value.Float(); !ok && !b.Value.IsInt() {
		c.Break(Schema, "the value of a result is a finite number")
	}
	if problem := results.UncertaintyProblem(b.Uncertainty); problem != "" {
		c.Break(Schema, "%s", problem)
	}
	run := event.As[event.Run](c.Record.Get(b.Run))
	switch {
	case b.Run == "":
		c.Break(L4, "a result names the run that made it")
	case run != nil && run.Output(b.Source) == nil:
		c.Break(L4, "its source %q is not among the outputs of %s", b.Source, b.Run)
	case run != nil:
		c.notAfterVerdict(b)
	}
}
