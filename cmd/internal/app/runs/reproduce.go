package runs

import (
	"os"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/escape"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

// A Reproduction asks for a recorded run to be run again.
type Reproduction struct {
	Run event.ID
	// Tolerance is the fraction of its original by which a value may differ.
	Tolerance float64
	// Confirm is called once the user has been told the command. An error stops the run.
	Confirm func() error
	Streams
}

// A Rerun is a reproduction that has ended. After a dry run it holds only the command.
type Rerun struct {
	Command    []string
	Outcome    *runner.Outcome
	Comparison graph.Reproduction
}

// Reproduce runs a recorded run again from its exact code, records that as an
// exploratory run, and compares the results.
func Reproduce(s *app.Session, r Reproduction) (*Rerun, error) {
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

	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if err := os.Chdir(checkout.Dir); err != nil {
		return nil, err
	}
	defer os.Chdir(here) //nolint:errcheck // only so that the checkout can be removed
	rerun := &Rerun{Command: job.Command}
	if rerun.Outcome, err = execute(s, job, r.Streams); rerun.Outcome == nil {
		return rerun, err
	}
	_, view, err := s.Load()
	if err != nil {
		return nil, err
	}
	rerun.Comparison = graph.Compare(view, view.Get(r.Run), view.Get(rerun.Outcome.Run.ID), r.Tolerance)
	return rerun, nil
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
	job.By, err = s.Writer(view)
	return original, job, err
}
