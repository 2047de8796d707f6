// Package runs holds the use cases that run, import, repeat and compare experiments.
package runs

import (
	"io"
	"os"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/runner"
	"claimset/refs/git"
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
	if err := s.Place().MayRun("."); err != nil {
		return nil, err
	}
	if job.By, err = s.Writer(view); err != nil {
		return nil, err
	}
	if err := addCode(s.Place(), &job); err != nil {
		return nil, err
	}
	return execute(s, job, streams)
}

// execute runs and records a job that is complete.
func execute(s *app.Session, job runner.Job, streams Streams) (*runner.Outcome, error) {
	place := s.Place()
	r := runner.Runner{
		Lab: place.Lab, Version: s.Version, Concerns: s.WarningsBeforeRun, MaxFileSize: place.MaxFileSize(),
		Env: git.CleanEnv(os.Environ()), Stdin: streams.Stdin, Stdout: streams.Stdout, Stderr: streams.Stderr,
	}
	outcome, err := r.Run(job)
	if err != nil || s.DryRun {
		return nil, err
	}
	s.AttachNotes(outcome.Run)
	return outcome, nil
}

// CloseAttempt records an open attempt of another machine as a crashed run.
func CloseAttempt(s *app.Session, name string) (*runner.Outcome, error) {
	place, err := s.OpenForWrite()
	if err != nil {
		return nil, err
	}
	return runner.Close(place.Lab, name)
}
