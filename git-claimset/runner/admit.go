package runner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/secret"
	"claimset/git-claimset/source"
)

// admit makes all the checks that can refuse a run, because a run that has started
// must be recorded (L3). For a confirmatory run it also reserves the attempt.
func (r *Runner) admit(job Job, in *intent) (inputs []Input, err error) {
	in.By, in.Pin, in.AllowSecrets = job.By, job.Pin, r.Lab.AllowSecrets
	in.MaxFileSize, in.MaxTotalSize = r.MaxFileSize, r.MaxTotalSize
	in.ResultFiles, in.Resumable, in.ResumeState = job.ResultFiles, job.Resumable, job.ResumeState
	var warnings []string
	// A reservation cannot be undone, so none is made if it could not be pushed.
	var pushErr error
	if job.Plan != "" && !job.Exploratory && !r.Lab.DryRun {
		pushErr = r.Lab.Keeper.Rejoin()
	}
	build := func(tx *lab.Tx) (err error) {
		view := tx.ViewOf(job.By)
		in.Run = r.draft(view, job)
		if inputs, err = prepare(job, view, &in.Run); err != nil {
			return err
		}
		if err := r.check(tx, job, in); err != nil {
			return err
		}
		if err := in.checkDepartures(job); err != nil {
			return err
		}
		if !r.Lab.DryRun {
			if err := in.claimResultFiles(); err != nil {
				return err
			}
		}
		if r.ReadsPrivateData != nil {
			if in.ResultsOnly, err = r.ReadsPrivateData(view, &in.Run); err != nil {
				return err
			}
		}
		in.Rows, in.Compress, in.Inputs = view.Features.Rows, view.Features.Compression, nil
		for _, input := range inputs {
			in.Inputs = append(in.Inputs, input.Name)
		}
		in.Private, in.Cited = source.PrivateHashes(r.Lab.FS(), view), nil
		for _, id := range in.references() {
			in.Cited = append(in.Cited, headerHash(view.Get(*id)))
		}
		warnings = r.preRunWarnings(tx.Logs, view, job.By, &in.Run)
		if in.Run.Label != event.Confirmatory {
			return nil
		}
		if pushErr != nil {
			return pushErr
		}
		return in.reserve(tx)
	}
	r.Lab.AvoidReplay()
	c, err := r.Lab.Store(build)
	switch {
	case r.Lab.DryRun || pushErr != nil:
	case err == nil && c.Opens != nil:
		r.Lab.Say(lab.Info, "reserving an attempt at %s", job.Plan)
		err = r.Lab.Publish(c)
	case err == nil && in.Note != "": // the reservation that was taken over may not be pushed yet
		err = r.Lab.Publish(&lab.Change{Opens: new(in.attempt())})
	case len(rules.Violations(err)) > 0:
		// The plan may have been written offline, or in another clone.
		_, err = r.Lab.Write(build)
	}
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		r.Lab.Say(lab.Warning, "%s", warning)
	}
	return inputs, nil
}

// draft returns the run as it would be recorded if it died at once.
func (r *Runner) draft(view *record.Record, job Job) event.Run {
	now := event.Now()
	run := event.Run{
		Plan: job.Plan, Label: event.Exploratory, Command: job.Command, Code: job.Code,
		Parameters: slices.Clone(job.Parameters), Seeds: job.Seeds, Data: job.Data, Environment: r.environment(),
		StartedAt: now, EndedAt: now, ExitStatus: event.Crashed,
	}
	if view.Test(job.Plan) != nil {
		version := view.Latest(job.Plan)
		run.PlanVersion = version.ID
		if plan := event.As[event.Plan](version); !job.Exploratory && (plan == nil || plan.Planned()) {
			run.Label = event.Confirmatory
		}
	}
	return run
}

func (r *Runner) check(tx *lab.Tx, job Job, in *intent) error {
	if !in.AllowSecrets {
		if err := lab.RefuseSecret("the command line", string(canon.Marshal(&in.Run))); err != nil {
			return err
		}
	}
	in.Run.Command = slices.Clone(in.Run.Command)
	for i, word := range in.Run.Command {
		in.Run.Command[i] = secret.StripURLs(word) // a reservation publishes these too
	}
	if _, err := lab.NewTx(tx.Logs, nil, tx.Env).Append(lab.Draft{By: job.By, Body: &in.Run}); err != nil {
		return err
	}
	// Without a plan no attempt is wasted, and §5.9 records the run as crashed.
	if job.Work == nil && job.Plan != "" {
		return Startable(job.Command[0])
	}
	return nil
}

// checkDepartures refuses a test that departs from its plan without a reason, and
// otherwise prepares the deviation to record.
func (in *intent) checkDepartures(job Job) error {
	what := strings.Join(job.Departures, "; ")
	switch in.Deviation = nil; {
	case job.Deviation != "" && job.Plan == "":
		return rules.Refuse(rules.Schema, "a deviation is from a plan, and this run has none").Try("add --plan")
	case job.Deviation != "":
		in.Deviation = &event.Deviation{Text: cmp.Or(what, job.Deviation), Reason: job.Deviation}
		if !in.AllowSecrets {
			return lab.RefuseSecret("the deviation", what+" "+job.Deviation)
		}
	case what != "" && in.Run.Label == event.Confirmatory:
		return rules.Refuse(rules.L7, "this is not the test that %s fixed: %s; nothing was recorded, and no attempt is spent", job.Plan, what).
			Try("put that right, or correct the plan with --supersedes %s, or go ahead on the record with --deviation \"WHY\"", in.Run.PlanVersion)
	}
	return nil
}

func headerHash(e *event.Event) canon.Hash {
	if e == nil {
		return ""
	}
	return e.Hash()
}

func (r *Runner) preRunWarnings(logs *record.Logs, view *record.Record, by event.ID, run *event.Run) []string {
	plan := record.Body[event.Plan](view, run.Plan)
	warnings := append(view.Twins(run, ""), record.SettingWarnings(plan, run)...)
	if run.Label != event.Confirmatory {
		return warnings
	}
	if r.Concerns != nil {
		warnings = append(warnings, r.Concerns(logs, view, by, run)...)
	}
	warnings = append(warnings, view.TryQuantities(plan)...)
	if run.IsDirty() && !run.IsCounter() {
		warnings = append(warnings, "the code has uncommitted changes, so no commit shows what this test ran, and its verdict will be flagged")
	}
	return warnings
}

// reserve claims one of the plan's attempts. The intent is saved under the lab's
// lock, so it blocks a second attempt even in a lab that is only a folder.
func (in *intent) reserve(tx *lab.Tx) error {
	open, err := in.lab.Keeper.Attempts()
	if err != nil {
		return err
	}
	if own := findAttempt(open, in.Nonce); own != nil {
		return in.takeOver(*own)
	}
	others, err := loadIntents(in.lab)
	if err != nil {
		return err
	}
	for _, other := range others {
		if other.Run.Label == event.Confirmatory && other.Nonce != in.Nonce && findAttempt(open, other.Nonce) == nil {
			open = append(open, other.attempt())
		}
	}
	if v := rules.Attempt(tx.ViewOf(in.By), open, in.attempt()); v != nil {
		return v
	}
	tx.Reserve(in.attempt())
	in.pin(tx)
	if in.lab.DryRun {
		return nil
	}
	return in.advance(reserving)
}

// takeOver uses an attempt that was reserved for a command that never started.
func (in *intent) takeOver(a record.Attempt) error {
	if a.Plan != in.Run.PlanVersion {
		return rules.Refuse(rules.L16, "%s is still open, and the plan has been corrected since", a).
			Try("git claimset doctor --close %s records it as crashed", a.Name())
	}
	in.Note = fmt.Sprintf("This run used the attempt that was reserved at %s for a command that never started: %s", a.At, event.ShellWords(a.Command...))
	in.amend(func(_ *event.Run, facts *event.RunFacts) { facts.ReservedAt = a.At })
	return in.advance(reserving)
}

func findAttempt(open []record.Attempt, nonce string) *record.Attempt {
	if i := slices.IndexFunc(open, func(a record.Attempt) bool { return a.Nonce == nonce }); i >= 0 {
		return &open[i]
	}
	return nil
}
