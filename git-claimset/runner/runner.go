// Package runner executes a command and records it, however it ends (§5.9).
//
// Before a run starts it is checked and, if it is confirmatory, its attempt is
// reserved. The command writes to a pending folder. When it ends, that folder is
// frozen (copied and hashed), and the run and its results are recorded in one
// change. Meanwhile an intent file holds the run's state and an operating-system
// lock shows that it is running, so Recover can finish the work after a kill.
package runner

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
)

// A Runner makes the runs of one lab.
type Runner struct {
	Lab *lab.Lab
	// Version is this tool's, for the run's environment.
	Version string
	// MaxFileSize is the size above which an output stays out of git; 0 is no limit.
	MaxFileSize int64
	// MaxTotalSize is the most that one run adds to git; 0 is no limit. Its largest
	// outputs stay out until the rest fit.
	MaxTotalSize int64
	// Restore, if set, checks the lab out again after it was deleted during a run.
	Restore func() error
	// Concerns, if set, returns warnings about a confirmatory run that is about to
	// start. View is what its writer sees of logs.
	Concerns func(logs *record.Logs, view *record.Record, by event.ID, draft *event.Run) []string

	// ReadsPrivateData, if set, reports whether a run that is about to start reads
	// private data. All its outputs but the results are then kept out of git.
	ReadsPrivateData func(view *record.Record, draft *event.Run) (bool, error)

	// Env is the environment that commands start from. It is never recorded.
	Env            []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// A Job describes a run that is yet to be made.
type Job struct {
	By   event.ID
	Plan event.ID
	// Exploratory keeps a run under a confirmatory plan from being its test.
	Exploratory bool
	Command     []string
	Parameters  canon.Object
	Seeds       []canon.Value
	Data        []event.File
	Code        event.Code
	// Pin keeps the code commit reachable from the record.
	Pin bool

	// Inputs are put in the run's folder before it starts.
	Inputs []Input

	// Prepare, if set, is called before the run is checked, with the record as its
	// writer sees it. It may refuse the run, add to it, and supply files. It is
	// called again if the record changes meanwhile.
	Prepare func(view *record.Record, run *event.Run) ([]Input, error)
	// Work, if set, is done in place of executing Command.
	Work func(*Session) Ending
	// Inspect, if set, is called now and then while the run goes on, and a final
	// time when it has ended. It notes what it finds with Session.Amend.
	Inspect func(s *Session, final bool)

	// Departures say how the job differs from its plan, a sentence each. A
	// confirmatory run that has any is refused, unless Deviation gives the reason.
	Departures []string
	// Deviation, if set, is recorded with the run as the reason for a deviation.
	Deviation string
	// ResultFiles are the absolute paths of files outside the run's folder that
	// its results are read from. No two unfinished runs may share one.
	ResultFiles []string

	// Grace is how long the command has to end after a stop signal; 0 is 10 s.
	Grace time.Duration
	// Resumable leaves the run for Resume, and not for Recover, if its process is
	// killed or told to stop, or if its Work calls Session.Pause.
	Resumable bool
	// ResumeState is saved for whoever resumes the run.
	ResumeState canon.Value
}

// An Input is a file that a run finds in its folder when it starts.
type Input struct {
	Name string
	Data []byte
	// Variable, if set, names the environment variable that holds its path.
	Variable string
}

// An Outcome is a run as it stands in the record.
type Outcome struct {
	Run     *event.Event   `json:"run"`
	Results []*event.Event `json:"results"`
	// Problems say which entries of the results file gave no result, and why.
	Problems []string `json:"problems"`
}

// ExitCode returns the code that the tool exits with: the command's own, or 1
// if it has none or was interrupted.
func (o *Outcome) ExitCode() int {
	switch run := event.As[event.Run](o.Run); {
	case run.ExitStatus == event.Success:
		return 0
	case run.ExitCode != nil && *run.ExitCode > 0:
		return *run.ExitCode
	}
	return 1
}

// Run carries out a job and records it. In a dry run it only checks the job,
// and the outcome is nil. A run that pauses gives a *Paused error.
func (r *Runner) Run(job Job) (*Outcome, error) {
	in := &intent{Nonce: fsutil.Nonce(), Host: fsutil.Host(), Phase: reserving, lab: r.Lab}
	if r.Lab.DryRun {
		_, err := r.admit(job, in)
		return nil, err
	}
	if r.Lab.ReadOnly {
		return nil, lab.ErrReadOnly
	}
	unused, release, err := r.takeOverUnused(job)
	if unused != nil {
		in = unused
	} else if err == nil {
		release, err = in.hold()
	}
	if err != nil {
		return nil, err
	}
	defer release()
	inputs, err := r.admit(job, in)
	if err != nil {
		return nil, errors.Join(err, in.abandon())
	}
	return r.executeAndPush(job, in, inputs)
}

func (r *Runner) executeAndPush(job Job, in *intent, inputs []Input) (*Outcome, error) {
	stored, err := r.execute(job, in, inputs)
	if err != nil {
		return nil, err
	}
	return stored.publish(r.Lab)
}

// execute runs the job and commits the run, with stop signals caught throughout.
// It uses no network, so that it finishes before a scheduler follows SIGTERM with
// SIGKILL.
func (r *Runner) execute(job Job, in *intent, inputs []Input) (*stored, error) {
	s := r.newSession(r.Lab.Path(in.pendingDir()), job.Grace)
	defer s.stopListening()
	// Holding the folder open keeps its inode from being reused, which stillAt relies on.
	labDir, err := os.Open(r.Lab.Dir)
	if err != nil {
		return nil, err
	}
	defer labDir.Close()
	resumed := in.Phase == started
	if err := in.start(s, inputs); err != nil {
		if s.closeOutput(); !resumed {
			err = errors.Join(err, in.abandon())
		}
		return nil, err
	}
	var end Ending
	s.inspectDuring(job.Inspect, func() {
		if job.Work != nil {
			end = job.Work(s)
		} else {
			end = s.Exec(job.Command)
		}
	})
	s.closeOutput()
	if s.Paused() {
		return nil, &Paused{in.unrecorded(false)}
	}
	in.Run.EndedAt, in.Run.ExitStatus, in.Run.ExitCode = event.Now(), s.status(end), end.Code
	if !stillAt(labDir, r.Lab.Dir) {
		in.outputsLost()
		if err := in.advance(started); err != nil {
			return nil, err
		}
		if r.Restore != nil {
			if err := r.Restore(); err != nil {
				r.Lab.Say(lab.Warning, "it could not be checked out again: %v", err)
			}
		}
	}
	return in.finish()
}

// start prepares the session, and then saves that the command is about to start.
func (in *intent) start(s *Session, inputs []Input) (err error) {
	s.intent, s.Variables = in, in.Variables
	if s.WorkDir, err = filepath.Abs(in.workDir()); err != nil {
		return err
	}
	if err := s.open(inputs); err != nil {
		return err
	}
	if in.Phase == reserving {
		in.Run.StartedAt, in.Variables = event.Now(), s.Variables
	}
	return in.advance(started)
}

// stillAt reports whether path still leads to the open file.
func stillAt(f *os.File, path string) bool {
	opened, err := f.Stat()
	if err != nil {
		return false
	}
	found, err := os.Stat(path)
	return err == nil && os.SameFile(opened, found)
}

func (r *Runner) environment() *event.Environment {
	return &event.Environment{
		Software: canon.Object{
			{Key: "platform", Value: canon.Text(platform())},
			{Key: event.ToolName, Value: canon.Text(r.Version)},
		},
		Hardware: canon.Object{
			{Key: "machine", Value: canon.Text(machine())},
			{Key: "cpus", Value: canon.Int(runtime.NumCPU())},
		},
	}
}

// HashData returns the entry of a run's data for the file at path.
func HashData(path string) (event.File, error) {
	if info, err := os.Stat(path); err != nil {
		return event.File{}, err
	} else if !info.Mode().IsRegular() {
		return event.File{}, errors.New(path + " is not a file")
	}
	hash, err := fsutil.HashPath(path)
	return event.File{Path: path, Hash: hash}, err
}
