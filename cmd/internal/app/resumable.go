package app

import (
	"encoding/json"
	"errors"
	"fmt"

	"claimset/cmd/internal/provenance"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/runner"
)

// ResumeState is what is saved with a resumable run, besides the run itself.
type ResumeState struct {
	Execution experiment.Execution
	Watch     *provenance.Watch
}

// A Resumable is an unrecorded run of this checkout that can be continued.
type Resumable struct {
	runner.Unrecorded
	State ResumeState
}

// ReadResumable reads the saved state of a run for which u.Resumable is set.
func ReadResumable(u runner.Unrecorded) (*Resumable, error) {
	r := &Resumable{Unrecorded: u}
	if err := json.Unmarshal([]byte(u.ResumeState), &r.State); err != nil || r.State.Watch == nil {
		return nil, fmt.Errorf("the run %s was not begun by this program, or its state is damaged", u.Name())
	}
	return r, nil
}

func (r *Resumable) experiment() (*experiment.Experiment, error) {
	options, err := experiment.OptionsOf(r.Run)
	if err != nil {
		return nil, err
	}
	x, err := experiment.New(options)
	if err != nil {
		return nil, err
	}
	return x.With(r.State.Execution), nil
}

// Status says how far the run has come. It writes nothing.
func (r *Resumable) Status() (experiment.ArrayStatus, error) {
	x, err := r.experiment()
	if err != nil {
		return experiment.ArrayStatus{}, err
	}
	return x.Status(r.WorkDir)
}

// Job returns the job that continues the run in the session's lab.
func (r *Resumable) Job(s *Session) (job runner.Job, err error) {
	view, err := s.LoadHolding(r.Run.PlanVersion)
	if err != nil {
		return job, err
	}
	r.State.Watch.Resume(s.place)
	if r.State.Execution.Slurm != nil {
		r.State.Execution.Slurm.CopyCode = r.State.Watch.CopyCode
	}
	x, err := r.experiment()
	if err != nil {
		return job, err
	}
	job, err = x.Resume(r.Run, event.As[event.Plan](view.Get(r.Run.PlanVersion)))
	job.Inspect = r.State.Watch.Inspect
	return job, err
}

// Progress says how far a resumable run has come and what happens next, or returns
// "" for any other run. Active reports whether a process or Slurm is working on it.
// It writes nothing.
func Progress(u runner.Unrecorded) (text string, active bool) {
	if !u.Resumable {
		return "", u.Running
	}
	r, err := ReadResumable(u)
	var status experiment.ArrayStatus
	if err == nil {
		status, err = r.Status()
	}
	if err != nil {
		return "its progress is not known: " + err.Error(), u.Running
	}
	return r.describe(status), u.Running || status.Active()
}

func (r *Resumable) describe(status experiment.ArrayStatus) string {
	text := status.String()
	if r.State.Execution.Slurm == nil {
		text = fmt.Sprintf("%d of %s finished", status.Total-len(status.Unfinished), prose.Count(status.Total, "cell"))
	}
	switch {
	case r.Running || status.Active():
		return text
	case r.State.Execution.Slurm != nil && status.Over():
		return text + "; the next command that writes records it"
	}
	return fmt.Sprintf("%s; git claimset run --resume %s continues it", text, r.Name())
}

// collectSubmitted records the runs whose Slurm jobs have ended. Like runner.Recover,
// it only warns of a failure.
func (s *Session) collectSubmitted() {
	if s.DryRun {
		return
	}
	paused, err := runner.Resumable(s.place.Lab)
	for _, u := range paused {
		err = errors.Join(err, s.collect(u))
	}
	if err != nil {
		s.Say(lab.Warning, "cannot tell whether a submitted run has ended: %v", err)
	}
}

func (s *Session) collect(u runner.Unrecorded) error {
	r, err := ReadResumable(u)
	if err != nil || r.State.Execution.Slurm == nil {
		return err
	}
	status, err := r.Status()
	if err != nil || status.Active() {
		return err
	} else if !status.Over() {
		s.Say(lab.Info, "the run %s is waiting: %s", u.Name(), r.describe(status))
		return nil
	}
	r.State.Execution.Slurm.CollectOnly = true
	job, err := r.Job(s)
	if err != nil {
		return err
	}
	o, err := s.Runner().Resume(u, job)
	if errors.Is(err, runner.ErrBusy) {
		return nil
	} else if err != nil {
		return err
	}
	s.Say(lab.Info, "Slurm job %s has ended, and is recorded as %s: %s", status.Job, o.Run.ID, o.Run.Body().Gist())
	s.Warn(prose.Abridge(o.Problems)...)
	s.AfterRun(o)
	s.collected = append(s.collected, o)
	return nil
}

// Collected returns the runs from Slurm that were recorded when the lab was opened.
func (s *Session) Collected() []*runner.Outcome { return s.collected }
