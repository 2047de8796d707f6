package runs

import (
	"cmp"
	"encoding/json"
	"fmt"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/provenance"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/record"
	"claimset/git-claimset/runner"
	"claimset/refs"
)

// A Request is a run as the user asks for it.
type Request struct {
	runner.Job
	Options   experiment.Options
	Execution experiment.Execution
	DataFiles []string // the files and folders to hash
	// PrivateData is like DataFiles, and also marks them as private.
	PrivateData []string
	Settings    []string // each FILE#KEY
}

// Prepare reads the files that a request names, and returns the job to run.
func Prepare(s *app.Session, r Request) (runner.Job, error) {
	job := r.Job
	view, err := loadWithPlan(s, job.Plan)
	if err != nil {
		return job, err
	}
	if err := addData(s.Place(), &job, r.DataFiles, provenance.IsTest(view, &job)); err != nil {
		return job, err
	}
	if err := addPrivateData(s, &job, r.PrivateData, provenance.IsTest(view, &job)); err != nil {
		return job, err
	}
	if err := unpinPrivateData(s, view, &job); err != nil {
		return job, err
	}
	if err := addSettings(s, &job, r.Settings); err != nil {
		return job, err
	}
	if t := view.Test(job.Plan); t != nil {
		r.Options.FollowRule(t.Plan)
	}
	x, err := newExperiment(r.Options, job.Parameters)
	if err != nil {
		return job, err
	}
	x = x.With(r.Execution)
	if job, err = x.Job(job); err != nil {
		return job, app.Usagef("%v", err)
	}
	s.Warn(x.Warnings(job.Command)...)

	o := provenance.Options{Commands: x.Commands(job.Command), SharesCode: job.Pin, OnCluster: r.Execution.Slurm != nil}
	if o.Dirty, err = addCode(s.Place(), &job); err != nil {
		return job, err
	}
	watch, err := provenance.Begin(s.Place(), view, &job, o)
	if err != nil || !job.Resumable {
		return job, err
	}
	if slurm := r.Execution.Slurm; slurm != nil {
		slurm.CopyCode = watch.CopyCode
		if err := addSlurmCommands(s, slurm); err != nil {
			return job, err
		}
	}
	state, err := json.Marshal(app.ResumeState{Execution: r.Execution, Watch: watch})
	job.ResumeState = canon.Value(state)
	return job, cmp.Or(err, x.CheckSlurm())
}

// loadWithPlan loads the record, after a fetch if it lacks the plan: another clone
// may have written it, and the run must be held to its data and command.
func loadWithPlan(s *app.Session, plan event.ID) (*record.Record, error) {
	_, view, err := s.Load()
	if err == nil && plan != "" && view.Get(plan) == nil && s.Fetch() {
		_, view, err = s.Load()
	}
	return view, err
}

// addData hashes the declared data. A test reads every byte, whatever is cached.
func addData(place *refs.Place, job *runner.Job, paths []string, isTest bool) error {
	for _, path := range paths {
		if _, holdsLab := refs.Within(path, place.Dir); holdsLab {
			return app.Usagef("--data %s holds the record itself, which every run changes", path).Try("name the folder that has only the data")
		}
		hash, err := place.HashData(path, !isTest)
		if err != nil {
			return fmt.Errorf("--data: %w", err)
		}
		job.Data = append(job.Data, event.File{Path: place.DataPath(path), Hash: hash})
	}
	return nil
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
	for _, name := range []string{experiment.ParamOptions, event.ParamImported, event.ParamFacts} {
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
