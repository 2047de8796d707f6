package runs

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

// A Resumption asks for an interrupted run to be continued.
type Resumption struct {
	// Name and Plan choose the run, if there are several.
	Name string
	Plan event.ID
	// Execution replaces the run's own where it is not zero.
	Execution experiment.Execution
	// Deviation is the reason for going on with changed code or data.
	Deviation string
	Streams
}

// Resume runs the cells that an interrupted run has left, and records the run. A
// dry run returns no outcome.
func Resume(s *app.Session, r Resumption) (*runner.Outcome, error) {
	place, err := s.OpenForWrite()
	if err != nil {
		return nil, err
	}
	paused, err := runner.Resumable(place.Lab)
	if err != nil {
		return nil, err
	}
	paused = slices.DeleteFunc(paused, func(u runner.Unrecorded) bool {
		return !strings.HasPrefix(u.Nonce, r.Name) || r.Plan != "" && r.Plan != u.Run.Plan && r.Plan != u.Run.PlanVersion
	})
	switch collected := s.Collected(); {
	case len(paused) == 0 && len(collected) == 1:
		return collected[0], nil
	case len(paused) == 0:
		return nil, rules.Refuse(rules.Record, "there is no such run to resume: it must have been begun here with --resumable or --via, and be neither running nor recorded").
			Try("git claimset runs")
	case len(paused) > 1:
		return nil, app.Usagef("%d runs can be resumed, so name one", len(paused)).Try("git claimset run --resume %s; git claimset doctor lists them", paused[0].Name())
	}
	run, err := app.ReadResumable(paused[0])
	if err != nil {
		return nil, err
	}
	job, err := r.job(s, run)
	if err != nil || s.DryRun {
		return nil, err
	}
	s.Say(lab.Info, "resuming the run %s: %s", run.Name(), run.Run.CommandLine())
	var o *runner.Outcome
	err = inFolder(run.State.Watch.Dir, func() (err error) {
		o, err = r.Streams.runner(s).Resume(run.Unrecorded, job)
		return err
	})
	if err == nil {
		s.AfterRun(o)
	}
	return o, err
}

func (r Resumption) job(s *app.Session, run *app.Resumable) (runner.Job, error) {
	saved, asked := &run.State.Execution, r.Execution
	if asked.Slurm != nil && saved.Slurm == nil {
		return runner.Job{}, app.Usagef("the run %s was not submitted to Slurm, and continues where it began", run.Name())
	} else if asked.Slurm != nil {
		saved.Slurm.Wait, saved.Slurm.Options = asked.Slurm.Wait, append(saved.Slurm.Options, asked.Slurm.Options...)
	}
	saved.Jobs, saved.Grace = cmp.Or(asked.Jobs, saved.Jobs), cmp.Or(asked.Grace, saved.Grace)
	job, err := run.Job(s)
	if err != nil {
		return job, err
	}
	changed, err := run.State.Watch.Changed()
	if err != nil {
		return job, err
	}
	if job.Deviation = r.Deviation; len(changed) > 0 {
		what := "it was resumed after a change to " + event.Join(prose.Abridge(changed), ", ")
		if r.Deviation == "" && run.Label == event.Confirmatory {
			return job, rules.Refuse(rules.L7, "the test was not resumed, because %s changed since it began", event.Join(prose.Abridge(changed), ", ")).
				Try(`undo that, or go ahead on the record with --deviation "WHY"`)
		}
		job.Departures = []string{what}
	}
	return job, nil
}

// inFolder calls do with dir as the working directory.
func inFolder(dir string, do func() error) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	if err := os.Chdir(dir); err != nil {
		return err
	}
	return errors.Join(do(), os.Chdir(here))
}
