package runs

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/escape"
	"claimset/cmd/internal/largefiles"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

// A Reproduction asks for a recorded run to be run again.
type Reproduction struct {
	Run event.ID
	// Tolerance is the fraction of its original by which a value may differ.
	Tolerance float64
	// Ignore lists variables that may differ.
	Ignore []string
	// NoRecord leaves the record as it is, for a reader who may not write.
	NoRecord bool
	// Confirm is called once the user has been told the command. An error stops the run.
	Confirm func() error
	Streams
}

// A Rerun is a reproduction that has ended. After a dry run it holds only the command,
// and its Outcome is nil if it was not recorded.
type Rerun struct {
	Command    []string
	Outcome    *runner.Outcome
	Comparison graph.Reproduction
}

// Reproduce runs a recorded run again from its exact code, records that as an
// exploratory run, and compares the results.
func Reproduce(s *app.Session, r Reproduction) (*Rerun, error) {
	s.ReadOnly = s.ReadOnly || r.NoRecord
	original, job, err := r.job(s)
	if err != nil {
		return nil, err
	}
	checkout, err := s.Place().CheckOutRun(r.Run, original)
	if err != nil {
		return nil, err
	}
	defer checkout.Remove()
	if checkout.Patch != nil {
		job.Inputs = append(job.Inputs, runner.Input{Name: event.PatchFile, Data: checkout.Patch})
	}
	s.Say(lab.Info, "%s ran, at the commit %.12s:\n%s", r.Run, original.CodeVersion, escape.Line(original.CommandLine()))
	if options, _ := experiment.OptionsOf(original); len(options.Flags()) > 0 { // Repeat has read them without error
		s.Say(lab.Info, "with %s", escape.Line(event.ShellWords(options.Flags()...)))
	}
	if err := r.Confirm(); err != nil {
		return nil, err
	}

	rerun := &Rerun{Command: job.Command}
	if s.DryRun && r.NoRecord {
		return rerun, nil
	}
	err = inFolder(checkout.Dir, func() (err error) {
		if err := comparePackages(s, &job, r.Run); err != nil {
			return err
		}
		if r.NoRecord {
			rerun.Comparison, err = r.compareUnrecorded(s, job)
			return err
		}
		if rerun.Outcome, err = execute(s, job, r.Streams); rerun.Outcome == nil {
			return err
		}
		_, view, err := s.Load()
		if err == nil {
			rerun.Comparison = graph.Compare(view, view.Get(r.Run), view.Get(rerun.Outcome.Run.ID), r.Tolerance)
		}
		return err
	})
	return rerun, err
}

// compareUnrecorded makes the rerun in a temporary copy of the logs.
func (r Reproduction) compareUnrecorded(s *app.Session, job runner.Job) (c graph.Reproduction, err error) {
	dir, err := os.MkdirTemp("", "claimset-rerun-")
	if err != nil {
		return c, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	texts, err := s.Place().Snapshot()
	for file, text := range texts {
		if _, isLog := record.LogName(file); isLog {
			err = errors.Join(err, lab.Replace(filepath.Join(dir, file), []byte(text)))
		}
	}
	if err != nil {
		return c, err
	}
	temp := r.runner(s)
	temp.Lab, temp.Concerns, temp.Restore, temp.MaxFileSize = lab.At(dir), nil, nil, 0
	temp.Lab.Tell, temp.Lab.AllowSecrets = s.Tell, true
	outcome, err := temp.Run(job)
	if err != nil {
		return c, err
	}
	logs, err := temp.Lab.Load()
	if err != nil {
		return c, err
	}
	view, err := s.LoadHolding(r.Run)
	if err != nil {
		return c, err
	}
	return graph.CompareAcross(view, view.Get(r.Run), logs.View(logs.Holding(outcome.Run.ID)), outcome.Run, r.Tolerance), nil
}

// checkIgnored refuses to ignore a variable that the run lacks, or that its plan reads.
func (r Reproduction) checkIgnored(view *record.Record, run *event.Run) error {
	results, _ := view.Candidates([]*event.Event{view.Get(r.Run)})
	for _, variable := range r.Ignore {
		named := func(c decision.Candidate) bool { return c.Name() == variable }
		if !slices.ContainsFunc(results, named) {
			return app.Usagef("%s has no result called %q", r.Run, variable).Try("git claimset show %s", r.Run)
		}
		if t := view.Test(run.Plan); t != nil && t.Decides(r.Run) && slices.ContainsFunc(t.Bindings(), func(b decision.Binding) bool { return slices.ContainsFunc(b.Matches, named) }) {
			return app.Usagef("%q decides %s, so it cannot be ignored", variable, t.ID()).Try("--tolerance allows it to differ a little")
		}
	}
	return nil
}

// getLarge fetches from Git LFS the data that a run read, and its own results.
func getLarge(s *app.Session, run *event.Run) error {
	logs, _, err := s.Load()
	if err != nil || s.DryRun {
		return err
	}
	var needed []canon.Hash
	for _, file := range run.Data {
		needed = append(needed, file.Hash)
	}
	for _, file := range run.Outputs {
		if file.Path == event.PatchFile || run.Results != nil && file.Path == run.Results.Path {
			needed = append(needed, file.Hash)
		}
	}
	return largefiles.GetByHash(s.Place(), logs, needed)
}

// job returns the original run, and the job that repeats it.
func (r Reproduction) job(s *app.Session) (original *event.Run, job runner.Job, err error) {
	_, view, err := s.Load()
	if err == nil && view.Get(r.Run) == nil && s.Place().Keeper.Refresh() {
		_, view, err = s.Load()
	}
	if err != nil {
		return nil, job, err
	}
	if original, err = app.FindRun(view, r.Run); err != nil {
		return nil, job, err
	}
	if original.Imported() || original.IsCounter() {
		return nil, job, rules.Refuse(rules.Record, "%s ran none of the project's code, so there is nothing to reproduce", r.Run)
	}
	if job, err = experiment.Repeat(original); err != nil {
		return nil, job, err
	}
	job.Parameters.Set(event.ParamReproduces, canon.Text(string(r.Run)))
	job.Parameters.Set(event.ParamTolerance, canon.Float(r.Tolerance))
	if job.Parameters.Delete(event.ParamIgnored); len(r.Ignore) > 0 {
		job.Parameters.Set(event.ParamIgnored, canon.Marshal(r.Ignore))
	}
	job.ResultFiles = nil // they are in the temporary checkout, which no other run uses
	if job.By = view.Get(r.Run).By; !r.NoRecord {
		if job.By, err = s.Writer(view); err != nil {
			return nil, job, err
		}
	}
	if err := getLarge(s, original); err != nil {
		return nil, job, err
	}
	if _, view, err = s.Load(); err != nil { // its results may have just arrived
		return nil, job, err
	}
	return original, job, r.checkIgnored(view, original)
}
