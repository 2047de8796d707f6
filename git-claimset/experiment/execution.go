package experiment

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/cluster"
	"claimset/git-claimset/internal/sweep"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

// An Execution says where and how a run's cells are executed. Unlike Options, it
// has no bearing on the results, and is not recorded.
type Execution struct {
	// Jobs is how many cells run at once. 0 is one, or on Slurm as many as it allows.
	Jobs int
	// Grace is how long a command has to end after a stop signal; 0 is the default.
	Grace time.Duration
	// Resumable lets an interrupted run be continued. A run on Slurm always can be.
	Resumable bool
	// Slurm, if set, submits the cells as a job array.
	Slurm *Slurm
}

// Slurm describes a submission to Slurm.
type Slurm struct {
	// Options are passed to sbatch.
	Options []string
	// CellCommand calls RunCell with its two further arguments. CollectCommand
	// records the runs that have ended.
	CellCommand, CollectCommand []string

	// Wait keeps the run's work going until the array has ended.
	Wait bool `json:"-"`
	// CollectOnly submits nothing, even if cells are unfinished.
	CollectOnly bool `json:"-"`
	// CopyCode is called before the first submission. It returns the folder that the
	// cells start in, and the command with its paths changed to suit.
	CopyCode func(s *runner.Session, command []string) (dir string, changed []string, err error) `json:"-"`
}

// An ArrayStatus says how far the cells of a run on Slurm have come.
type ArrayStatus = cluster.Status

// With returns the experiment with another way of executing it.
func (x *Experiment) With(e Execution) *Experiment {
	changed := *x
	changed.execution = e
	return &changed
}

// setWork makes the job execute the sweep as x.execution says.
func (x *Experiment) setWork(job *runner.Job, cells *sweep.Sweep) error {
	e := x.execution
	files, repeated := cells.SharedFiles()
	if repeated != "" && (e.Jobs > 1 || e.Slurm != nil && e.Jobs != 1) {
		return fmt.Errorf("cells that run side by side cannot all report in %s: have the command write to {run_dir}/%s, and name that in place of it", repeated, filepath.Base(repeated))
	}
	job.ResultFiles = nil
	for _, file := range files {
		path, err := filepath.Abs(file)
		if err != nil {
			return err
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil { // else the command makes it
			path = filepath.Join(dir, filepath.Base(path))
		}
		job.ResultFiles = append(job.ResultFiles, path)
	}
	job.Work, job.Resumable = cells.Run, cells.Resumable
	if e.Slurm != nil {
		job.Work = func(s *runner.Session) runner.Ending { return x.runOnSlurm(s, cells) }
	}
	return nil
}

func (x *Experiment) array(cells *sweep.Sweep, workDir string) *cluster.Array {
	slurm := x.execution.Slurm
	return &cluster.Array{
		Sweep: cells, WorkDir: workDir, Options: slurm.Options, Limit: x.execution.Jobs,
		CellCommand: slurm.CellCommand, CollectCommand: slurm.CollectCommand,
	}
}

// CheckSlurm refuses a submission that Slurm would not accept, so that a mistake
// in its options reserves no attempt.
func (x *Experiment) CheckSlurm() error {
	if x.execution.Slurm == nil {
		return nil
	}
	if err := x.array(x.sweep(nil, nil), "").Check(); err != nil {
		return rules.Refuse(rules.System, "nothing was submitted, and no attempt is spent: %v", err)
	}
	return nil
}

func (x *Experiment) runOnSlurm(s *runner.Session, cells *sweep.Sweep) runner.Ending {
	slurm, array := x.execution.Slurm, x.array(cells, s.WorkDir)
	var err error
	if slurm.CollectOnly {
		var status ArrayStatus
		if status, err = array.Status(); err == nil {
			return array.Collect(s, status)
		}
	} else if err = x.saveTask(s, cells.Command); err == nil {
		return array.Run(s, slurm.Wait)
	}
	s.Say(lab.Warning, "%v", err)
	s.Pause()
	return runner.Ending{Status: event.Crashed}
}

// saveTask prepares the work folder for the cells, unless an earlier submission has.
func (x *Experiment) saveTask(s *runner.Session, command []string) error {
	task, err := cluster.ReadTask(s.WorkDir)
	if task != nil || err != nil {
		return err
	}
	task = &cluster.Task{Options: canon.Marshal(x.options), RunDir: s.Dir, Variables: s.Variables, Grace: x.execution.Grace}
	if task.Dir, task.Command, err = x.execution.Slurm.CopyCode(s, command); err != nil {
		return err
	}
	return task.Save(s.WorkDir)
}

// RunCell runs one cell of a run that was submitted to Slurm, and reports whether
// it succeeded. It changes the process's working directory.
func RunCell(workDir string, n int, env []string, tell func(lab.Notice)) (bool, error) {
	task, err := cluster.ReadTask(workDir)
	if err != nil {
		return false, err
	} else if task == nil {
		return false, fmt.Errorf("%s holds no run: it has been recorded, or this node does not share the checkout's file system", workDir)
	}
	var options Options
	if err := canon.Unmarshal(task.Options, &options); err != nil {
		return false, err
	}
	x, err := New(options)
	if err != nil {
		return false, err
	}
	cells := x.With(Execution{Resumable: true}).sweep(task.Command, new(int))
	if n < 0 || n >= cells.Grid.Size() {
		return false, fmt.Errorf("the run has no cell %d", n)
	}
	// Recreating a deleted run folder would leave files that belong to no run.
	if _, err := os.Stat(task.RunDir); errors.Join(err, os.Chdir(task.Dir)) != nil {
		return false, fmt.Errorf("the run's folders are gone: %s, %s", task.RunDir, task.Dir)
	}
	s, err := runner.Detached(cells.CellDir(task.RunDir, n), slices.Concat(env, task.Variables, []string{"PWD=" + task.Dir}), task.Grace, tell)
	if err != nil {
		return false, err
	}
	return cells.RunDetached(s, workDir, n)
}

// Status says how far a resumable run has come. For a run on Slurm it asks Slurm.
func (x *Experiment) Status(workDir string) (status ArrayStatus, err error) {
	cells := x.sweep(nil, nil)
	if x.execution.Slurm != nil {
		return x.array(cells, workDir).Status()
	}
	status.Total = cells.Grid.Size()
	status.Unfinished, err = cells.Unfinished(workDir)
	return status, err
}
