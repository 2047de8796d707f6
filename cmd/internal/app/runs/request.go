package runs

import (
	"fmt"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/runner"
)

// A Request is a run as the user asks for it.
type Request struct {
	runner.Job
	Options   experiment.Options
	DataFiles []string // the inputs to hash
	Settings  []string // each FILE#KEY
}

// Prepare reads the files that a request names, and returns the job to run.
func Prepare(s *app.Session, r Request) (runner.Job, error) {
	job := r.Job
	for _, path := range r.DataFiles {
		file, err := runner.HashData(path)
		if err != nil {
			return job, fmt.Errorf("--data: %w", err)
		}
		place, err := s.OpenForWrite()
		if err != nil {
			return job, err
		}
		file.Path = place.DataPath(path)
		job.Data = append(job.Data, file)
	}
	if err := addSettings(s, &job, r.Settings); err != nil {
		return job, err
	}
	if job.Plan != "" {
		_, view, err := s.Load()
		if err != nil {
			return job, err
		}
		if t := view.Test(job.Plan); t != nil {
			r.Options.FollowRule(t.Plan)
		}
	}
	x, err := newExperiment(r.Options, job.Parameters)
	if err != nil {
		return job, err
	}
	if job, err = x.Job(job); err != nil {
		return job, app.Usagef("%v", err)
	}
	s.Warn(x.Warnings(job.Command)...)
	return job, nil
}

// PrepareImport returns the job that records the files in o.ResultsFrom as a run.
func PrepareImport(o experiment.Options, parameters canon.Object) (runner.Job, error) {
	x, err := newExperiment(o, parameters)
	if err != nil {
		return runner.Job{}, err
	}
	return x.Import(parameters)
}

// PreviewImport makes the checks of an import in a session that is a dry run,
// and returns what it would record.
func PreviewImport(s *app.Session, o experiment.Options, parameters canon.Object, allowSecrets bool) (*experiment.Preview, error) {
	x, err := newExperiment(o, parameters)
	if err != nil {
		return nil, err
	}
	job, preview, err := x.PreviewImport(parameters, allowSecrets)
	if err == nil {
		_, err = Run(s, job, Streams{})
	}
	return preview, err
}

// newExperiment checks the options and the parameters that the user gave.
func newExperiment(o experiment.Options, parameters canon.Object) (*experiment.Experiment, error) {
	for _, name := range []string{experiment.ParamOptions, event.ParamImported} {
		if parameters.Get(name) != "" {
			return nil, app.Usagef("the parameter %s is set by the tool", name).Try("give yours another name")
		}
	}
	x, err := experiment.New(o)
	if err != nil {
		return nil, app.Usagef("%v", err)
	}
	return x, nil
}
