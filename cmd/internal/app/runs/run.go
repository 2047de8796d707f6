// Package runs holds the use cases that run, import, repeat and compare experiments.
package runs

import (
	"io"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

// Streams are the standard streams that a run's command is connected to.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs a job as the session's writer, from the code in the working directory,
// and records it. If job.Pin is set, the code is pushed with the record where it
// can be. A dry run returns no outcome.
func Run(s *app.Session, job runner.Job, streams Streams) (*runner.Outcome, error) {
	_, view, err := s.Load()
	if err != nil {
		return nil, err
	}
	if job.By, err = s.Writer(view); err != nil {
		return nil, err
	}
	if job.Inspect == nil { // else Prepare has done this
		if err := unpinPrivateData(s, view, &job); err != nil {
			return nil, err
		}
		if _, err := addCode(s.Place(), &job); err != nil {
			return nil, err
		}
	}
	if _, err := addPackages(s, &job); err != nil {
		return nil, rules.Refuse(rules.Record, "nothing was run, because %v", err).Try("give a command that lists packages, such as --env-from 'pip freeze'")
	}
	return execute(s, job, streams)
}

// runner returns the session's runner, connected to the streams.
func (streams Streams) runner(s *app.Session) *runner.Runner {
	r := s.Runner()
	r.Stdin, r.Stdout, r.Stderr = streams.Stdin, streams.Stdout, streams.Stderr
	return r
}

// execute runs and records a job that is complete.
func execute(s *app.Session, job runner.Job, streams Streams) (*runner.Outcome, error) {
	outcome, err := streams.runner(s).Run(job)
	if err != nil || s.DryRun {
		return nil, err
	}
	s.AfterRun(outcome)
	return outcome, nil
}

// CloseAttempt records an open attempt that will not come back as a crashed run.
func CloseAttempt(s *app.Session, name string) (*runner.Outcome, error) {
	place, err := s.OpenForWrite()
	if err != nil {
		return nil, err
	}
	paused, err := runner.Resumable(place.Lab)
	if err != nil {
		return nil, err
	}
	for _, u := range paused {
		if job := activeJob(u); job != "" && strings.HasPrefix(u.Nonce, name) {
			return nil, rules.Refuse(rules.Record, "Slurm is still working on the run %s", u.Name()).Try("scancel %s cancels it, and it is then recorded as cancelled", job)
		}
	}
	outcome, err := runner.Close(place.Lab, name)
	if outcome != nil {
		s.AfterRun(outcome)
	}
	return outcome, err
}
