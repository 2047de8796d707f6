package plans

import (
	"cmp"
	"path/filepath"
	"slices"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/runs"
	"claimset/cmd/internal/app/verdicts"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

// A Retry repeats a test that a bug spoiled, in the order that L37 requires: the
// deviation, the repeat, its runs, and the void. Each step is an ordinary event, so
// a retry that was stopped goes on from where it was when it is asked for again.
type Retry struct {
	Plan event.ID
	Why  string
	// Changes are those to the test's command and options.
	Changes runs.Invocation
	Relay   event.Relay
	Parse   runs.Parser
	// NoPin keeps the code from being pushed with the record.
	NoPin bool
	// NoRun stops before the run, so that the user can start it with any options.
	NoRun bool
	// Run runs and reports one deciding run.
	Run func(runner.Job) (*runner.Outcome, error)
}

// Retried names the events of a retry.
type Retried struct {
	Plan    event.ID   `json:"plan"`
	Defects []event.ID `json:"defects"`
	Repeat  event.ID   `json:"repeat"`
	Runs    []event.ID `json:"runs"`
	// Void is empty if the retry stopped early.
	Void event.ID `json:"void,omitempty"`
	// ExitCode is that of the first run that failed.
	ExitCode int `json:"exit_code"`
}

// Do carries out the retry. A dry run ends once the repeat has been checked.
func (x Retry) Do(s *app.Session) (Retried, error) {
	done, data, err := x.planRepeat(s)
	if err != nil || s.DryRun {
		return done, err
	}
	for {
		r, err := s.LoadHolding(done.Repeat)
		if err != nil {
			return done, err
		}
		repeat := r.Test(done.Repeat)
		if done.Runs = event.IDs(repeat.Runs); repeat.Decided() {
			break
		} else if repeat.AwaitsApproval() {
			return done, rules.Refuse(rules.L23, "the repeat %s is recorded, and needs approval as %s did", done.Repeat, x.Plan).
				Try("once it has it (git claimset approve %s), give this command again", done.Repeat)
		}
		if x.NoRun {
			s.Say(lab.Info, "run %s, and then give this command again to void %s", done.Repeat, done.Plan)
			return done, nil
		}
		request := runs.Request{Job: runner.Job{Plan: done.Repeat, Pin: !x.NoPin}, DataFiles: data}
		if err := request.FollowPlan(s, x.Parse); err != nil {
			return done, err
		}
		job, err := runs.Prepare(s, request)
		if err != nil {
			return done, err
		}
		outcome, err := x.Run(job)
		if err != nil {
			s.Say(lab.Info, "the same retry command goes on from here")
			return done, err
		}
		done.ExitCode = cmp.Or(done.ExitCode, outcome.ExitCode())
		if run := event.As[event.Run](outcome.Run); run.Label != event.Confirmatory || run.ExitStatus == event.Cancelled && len(done.Runs)+1 < repeat.Plan.RunsNeeded() {
			return done, rules.Refuse(rules.L37, "%s is not decided, so %s is not void yet", done.Repeat, x.Plan).Try("give this command again")
		}
	}
	change, err := verdicts.Void(s, &event.Decision{Text: x.Why, Relay: x.Relay, Void: &event.Void{Plan: done.Plan, RepeatedBy: done.Repeat, Defects: done.Defects}})
	if err == nil {
		done.Void = app.Last(change).ID
		s.Say(lab.Info, "recorded %s: %s is void, and %s stands in its place", done.Void, done.Plan, done.Repeat)
	}
	return done, err
}

// planRepeat records, in one commit, whichever are missing of the spoiled test's
// verdicts, the deviation and the repeat. It also returns the data files of the test.
func (x Retry) planRepeat(s *app.Session) (done Retried, data []string, err error) {
	place, err := s.OpenForWrite()
	if err != nil {
		return done, nil, err
	}
	code, dirty, err := place.Code.State()
	if err != nil {
		return done, nil, err
	}
	var warnings []string
	change, err := s.WriteOnLatest(func(tx *lab.Tx, d lab.Draft) error {
		r := tx.ViewOf(d.By)
		test, err := x.spoiledTest(r, d.By)
		if err != nil {
			return err
		}
		defect, repeat := x.earlierSteps(r, test)
		var plan *event.Plan
		if plan, warnings, err = x.repeatOf(s, test, repeat, code, r.ActorKind(d.By)); err != nil {
			return err
		}
		if defect == nil {
			if defect, err = x.recordDefect(tx, d, test); err != nil {
				return err
			}
		}
		if repeat == nil || !hasRuns(r, repeat) && !runsTheSame(event.As[event.Plan](repeat), plan) {
			if repeat != nil {
				d.Supersedes = repeat.ID
			}
			if repeat, err = appendPlan(tx, d, plan, r.Approver(test.ID())); err != nil {
				return err
			}
		}
		done, data = Retried{Plan: test.ID(), Defects: []event.ID{defect.ID}, Repeat: repeat.ID}, dataFiles(s, test)
		return nil
	})
	if err != nil {
		return done, nil, err
	}
	recorded := "recorded"
	if s.DryRun {
		recorded = "would record"
	}
	for _, e := range change.Events {
		s.Say(lab.Info, "%s %s: %s", recorded, e.ID, report.Gist(e))
	}
	if len(dirty) > 0 {
		warnings = append(warnings, "the code has uncommitted changes, so the repeat will be flagged "+string(record.CodeChanged))
	}
	s.Warn(warnings...)
	return done, data, nil
}

// runsTheSame reports whether a recorded repeat, which may be withheld, has the code and command of a new one.
func runsTheSame(recorded, plan *event.Plan) bool {
	if recorded == nil {
		return false
	}
	a, b := record.ExtrasOf(recorded), record.ExtrasOf(plan)
	return a.Command == b.Command && a.Directory == b.Directory && recorded.CodeVersion == plan.CodeVersion && recorded.IsDirty() == plan.IsDirty()
}

// spoiledTest returns the test to repeat. It makes the checks of the void now, so
// that no attempt is spent on a repeat that could not take its place.
func (x Retry) spoiledTest(r *record.Record, by event.ID) (*record.Test, error) {
	t, err := report.FindTest(r, x.Plan)
	if err != nil {
		return nil, err
	}
	switch void := t.Void(); {
	case void != nil:
		return nil, rules.Refuse(rules.L37, "%s", void).Try("if that failed too: git claimset retry %s --why …", void.RepeatedBy)
	case len(t.Runs) == 0:
		return nil, rules.Refuse(rules.L37, "%s has not been run, so it still has its attempt", x.Plan).Try("correct it with git claimset plan --supersedes %s, or run it", x.Plan)
	case !t.Decided():
		return nil, rules.Refuse(rules.L37, "only a decided plan can be void, and %s has %s", x.Plan, t.Progress()).Try("git claimset run --plan %s", x.Plan)
	case t.Obscured():
		return nil, rules.Refuse(rules.L37, "a run of %s may be withheld, so it cannot be repeated from this copy", x.Plan)
	}
	return t, rules.MayVoid(r, by, x.Relay)
}

// earlierSteps returns the deviation and the repeat that the same retry has
// recorded already. Either may be nil.
func (x Retry) earlierSteps(r *record.Record, t *record.Test) (defect, repeat *event.Event) {
	defect = find(r, event.TypeDeviation, func(d *event.Deviation) bool {
		return d.Text == defectText && d.Reason == x.Why && r.Same(d.Plan, t.ID())
	})
	if defect == nil {
		return nil, nil
	}
	// They were written together, so the repeat is the next plan.
	for _, e := range r.All(event.TypePlan) {
		if r.Before(r.Root(defect.ID), e.ID) {
			return defect, r.Latest(e.ID)
		}
	}
	return defect, nil
}

const defectText = "The run was defective, and the test is repeated."

// recordDefect records the deviation. It first records the spoiled test's computed
// verdicts, which it still needs, so that they do not come after the repeat's.
func (x Retry) recordDefect(tx *lab.Tx, d lab.Draft, t *record.Test) (*event.Event, error) {
	if rule := t.Plan.Decision; rule != nil && len(rule.Quantities) > 0 {
		statuses, err := report.VerdictOf(t, nil, nil).Statuses(report.Judgement{})
		if err != nil {
			return nil, err
		}
		if err := app.AppendAll(tx, d, statuses...); err != nil {
			return nil, err
		}
	}
	failed := slices.IndexFunc(t.Runs, func(e *event.Event) bool { return event.As[event.Run](e).ExitStatus != event.Success })
	d.Body = &event.Deviation{Plan: t.ID(), Run: t.Runs[max(failed, 0)].ID, Text: defectText, Reason: x.Why}
	return tx.Append(d)
}

// repeatOf returns the plan of a test again, with today's code and the changed
// command. Earlier is the repeat so far, or nil.
func (x Retry) repeatOf(s *app.Session, t *record.Test, earlier *event.Event, code event.Code, writer event.ActorKind) (*event.Plan, []string, error) {
	first := event.As[event.Run](t.Runs[0])
	ran, err := runs.InvocationOf(first)
	if err != nil {
		return nil, nil, err
	}
	latest := cmp.Or(event.As[event.Plan](earlier), t.Plan)
	planned, err := runs.Planned(latest, x.Parse)
	if err != nil {
		return nil, nil, err
	}
	in, err := cmp.Or(planned, &ran).With(x.Changes)
	if err != nil {
		return nil, nil, err
	}
	warnings, err := in.Check(t.Plan)
	if err != nil {
		return nil, nil, err
	}
	if err := in.Startable(); err != nil {
		return nil, nil, err
	}
	if in.String() == ran.String() && code.CodeVersion == first.CodeVersion && !code.IsDirty() && !first.IsDirty() {
		warnings = append(warnings, "neither the code nor the command has changed since "+string(t.Runs[0].ID)+", which readers of the repeat will see")
	}
	// The repeat names no plan file, since that file describes the first plan.
	extras := record.PlanExtras{Command: in.String(), Directory: record.ExtrasOf(latest).Directory, Secondary: record.ExtrasOf(t.Plan).Secondary}
	if planned == nil || len(x.Changes.Command) > 0 {
		extras.Directory = runs.Directory(s)
	}
	plan := *t.Plan
	plan.Code, plan.Choices = code, record.OwnChoices(t.Plan)
	extras.AddTo(&plan, writer)
	return &plan, warnings, nil
}

// dataFiles returns the files that a test's first run declared as data, by their
// paths from the working directory.
func dataFiles(s *app.Session, t *record.Test) (paths []string) {
	for _, file := range event.As[event.Run](t.Runs[0]).Data {
		path := filepath.FromSlash(file.Path)
		if relative, err := filepath.Rel(cmp.Or(runs.Directory(s), "."), path); err == nil { // otherwise it is absolute
			path = relative
		}
		paths = append(paths, path)
	}
	return paths
}
