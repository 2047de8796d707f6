// Package cluster runs the cells of a sweep as a Slurm job array.
//
// The submitting process saves a Task in the run's work folder. Each element of
// the array reads it and runs one cell, without the lab, git or the network. When
// all have ended, any process can resume the run and collect them.
package cluster

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/internal/labfs"
	"claimset/git-claimset/internal/sweep"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/runner"
)

// The files of an array in the run's work folder.
const (
	taskFile = "task.json"
	jobFile  = "slurm-job" // the ID of the latest submission
	logsDir  = "slurm"     // Slurm's log of each cell
)

// A Task is what a cell needs to know on its node.
type Task struct {
	Options   canon.Value   `json:"options"`
	Command   []string      `json:"command"`
	Dir       string        `json:"dir"` // where the command starts
	RunDir    string        `json:"run_dir"`
	Variables []string      `json:"variables,omitempty"`
	Grace     time.Duration `json:"grace"`
}

// ReadTask returns the task that was saved in a run's work folder, or nil.
func ReadTask(workDir string) (*Task, error) {
	return labfs.ReadJSON[*Task](os.DirFS(workDir), taskFile)
}

// Save writes the task to a run's work folder.
func (t *Task) Save(workDir string) error {
	return fsutil.ReplaceDurably(filepath.Join(workDir, taskFile), string(canon.Marshal(t)))
}

// An Array is the job array of one run.
type Array struct {
	Sweep   *sweep.Sweep
	WorkDir string
	// Options are the user's own for sbatch.
	Options []string
	// Limit is how many cells may run at once; 0 leaves that to Slurm.
	Limit int
	// CellCommand runs one cell, given the work folder and the cell's number.
	// CollectCommand records the run. Both must work on any node.
	CellCommand, CollectCommand []string
}

// name returns the name of the run's Slurm jobs. They can be found by it even if the
// tool was killed before it saved their ID.
func (a *Array) name() string { return fmt.Sprintf("claimset-%.12s", filepath.Base(a.WorkDir)) }

func (a *Array) script() string {
	// Slurm may signal only a job's first process, so exec replaces the shell.
	return fmt.Sprintf("#!/bin/sh\nexec %s \"$SLURM_ARRAY_TASK_ID\"\n", event.ShellWords(append(slices.Clip(a.CellCommand), a.WorkDir)...))
}

// Check asks Slurm whether it would accept the array, and submits nothing.
func (a *Array) Check() error {
	all := make([]int, a.Sweep.Grid.Size())
	for n := range all {
		all[n] = n
	}
	_, err := sbatch(a.script(), slices.Concat(a.Options, []string{arrayOption(all, a.Limit), "--test-only"}))
	return err
}

// A Status says how far an array has come.
type Status struct {
	Job        string // the latest submission, or ""
	Total      int
	Unfinished []int
	// Running and Waiting count the tasks that Slurm has not ended.
	Running, Waiting int
	Cancelled        bool
}

// Active reports whether Slurm is still working on the array.
func (s Status) Active() bool { return s.Running+s.Waiting > 0 }

// Over reports whether the run is ready to be recorded.
func (s Status) Over() bool { return !s.Active() && (len(s.Unfinished) == 0 || s.Cancelled) }

func (s Status) String() string {
	text := fmt.Sprintf("%d of %s finished", s.Total-len(s.Unfinished), prose.Count(s.Total, "cell"))
	switch {
	case s.Active():
		return fmt.Sprintf("%s, %d running and %d waiting in Slurm job %s", text, s.Running, s.Waiting, s.Job)
	case s.Cancelled:
		return fmt.Sprintf("%s, and Slurm job %s was cancelled", text, s.Job)
	case len(s.Unfinished) > 0 && s.Job == "":
		return text + ", and no Slurm job was submitted"
	case len(s.Unfinished) > 0:
		return fmt.Sprintf("%s, and Slurm job %s has ended without the rest", text, s.Job)
	}
	return text
}

// Status asks Slurm about the array, unless every cell has finished.
func (a *Array) Status() (s Status, err error) {
	s.Total = a.Sweep.Grid.Size()
	job, err := os.ReadFile(filepath.Join(a.WorkDir, jobFile))
	if s.Job = string(job); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	if s.Unfinished, err = a.Sweep.Unfinished(a.WorkDir); err != nil || len(s.Unfinished) == 0 {
		return s, err
	}
	tasks, err := queued(a.name())
	if err != nil {
		return s, err
	}
	for _, t := range tasks {
		if t.state == "PENDING" {
			s.Waiting++
		} else if !t.ended() {
			s.Running++
		}
	}
	// Cells may have finished while Slurm was asked.
	if s.Unfinished, err = a.Sweep.Unfinished(a.WorkDir); err == nil && !s.Active() && len(s.Unfinished) > 0 && s.Job != "" {
		s.Cancelled = a.cancelled(s, tasks)
	}
	return s, err
}

// cancelled reports whether someone cancelled the latest submission, or part of it.
// It asks the controller, then the database, then the logs, since each may have forgotten.
func (a *Array) cancelled(s Status, tasks []task) bool {
	isCancelled := func(t task) bool { return t.job == s.Job && t.state == "CANCELLED" }
	if slices.ContainsFunc(tasks, isCancelled) {
		return true
	}
	if tasks, err := accounted(s.Job); err == nil && len(tasks) > 0 {
		return slices.ContainsFunc(tasks, isCancelled)
	}
	return slices.ContainsFunc(s.Unfinished, func(n int) bool {
		log, err := os.ReadFile(filepath.Join(a.WorkDir, logsDir, fmt.Sprintf("%s_%d.log", s.Job, n)))
		return err == nil && cancelledInLog(log)
	})
}

// submit submits the cells that have not finished.
func (a *Array) submit(cells []int) (job string, err error) {
	logs := filepath.Join(a.WorkDir, logsDir)
	if err := os.MkdirAll(logs, 0o777); err != nil {
		return "", err
	}
	// Of an option that is given twice, sbatch takes the last.
	log := filepath.Join(strings.ReplaceAll(logs, "%", "%%"), "%A_%a.log")
	options := slices.Concat([]string{"--requeue"}, a.Options, []string{
		arrayOption(cells, a.Limit), "--job-name=" + a.name(), "--output=" + log, "--error=" + log, "--open-mode=append",
	})
	if job, err = sbatch(a.script(), options); err != nil {
		return "", err
	}
	return job, fsutil.ReplaceDurably(filepath.Join(a.WorkDir, jobFile), job)
}

// submitCollector submits a small job that records the run when the array has ended.
func (a *Array) submitCollector(after string) error {
	options := slices.DeleteFunc(slices.Clone(a.Options), func(option string) bool {
		name, _, hasValue := strings.Cut(option, "=")
		return name == "--exclusive" || hasValue && (name == "--gres" || strings.HasPrefix(name, "--gpus"))
	})
	_, err := sbatch("#!/bin/sh\nexec "+event.ShellWords(a.CollectCommand...)+"\n", append(options,
		"--dependency=afterany:"+after, "--job-name="+a.name()+"-record", "--output=/dev/null", "--error=/dev/null"))
	return err
}

// Run submits the unfinished cells, unless Slurm already has them, and optionally
// waits for them. It then collects the cells or, if some are left, pauses the run.
func (a *Array) Run(s *runner.Session, wait bool) runner.Ending {
	status, err := a.Status()
	if err == nil && !status.Active() && !status.Over() {
		status, err = a.submitAndSay(s, status, !wait)
	}
	if err == nil && wait {
		status, err = a.wait(s, status)
	}
	if err != nil {
		s.Say(lab.Warning, "%v", err)
	}
	if err != nil || status.Active() {
		s.Pause()
		return runner.Ending{Status: event.Crashed}
	}
	return a.Collect(s, status)
}

func (a *Array) submitAndSay(s *runner.Session, status Status, collector bool) (_ Status, err error) {
	if status.Job, err = a.submit(status.Unfinished); err != nil {
		return status, err
	}
	status.Waiting = len(status.Unfinished)
	s.Say(lab.Info, "submitted %s as Slurm job %s", prose.Count(status.Waiting, "cell"), status.Job)
	if collector {
		if err := a.submitCollector(status.Job); err != nil {
			s.Say(lab.Warning, "the run will be recorded only by the next command after it ends: %v", err)
		}
	}
	return status, nil
}

// wait returns when the array has ended, or when a signal asks the tool to stop.
func (a *Array) wait(s *runner.Session, status Status) (Status, error) {
	const step, longest, failuresAllowed = 100 * time.Millisecond, 10 * time.Second, 5
	pace := sweep.NewPace(status.Total-len(status.Unfinished), status.Total, true)
	for start, failures := time.Now(), 0; status.Active(); {
		// Slurm's controller is shared, so a long job is polled rarely.
		for due := time.Now().Add(min(5*step+time.Since(start)/20, longest)); time.Now().Before(due); time.Sleep(step) {
			if s.Stopped() {
				return status, nil
			}
		}
		now, err := a.Status()
		if err != nil {
			if failures++; failures > failuresAllowed {
				return status, err
			}
			continue
		}
		status, failures = now, 0
		if text := pace.Report(status.Total - len(status.Unfinished)); text != "" {
			s.Say(lab.Info, "%s", text)
		}
	}
	return status, nil
}

// Collect adds the finished cells of an array that has ended to their run. It
// pauses the run if some were interrupted.
func (a *Array) Collect(s *runner.Session, status Status) runner.Ending {
	if !status.Over() {
		s.Pause()
	}
	end := a.Sweep.Collect(s)
	if status.Over() && status.Cancelled {
		sweep.Log{Stderr: s.Stderr}.Print(status.String())
		return runner.Ending{Status: event.Cancelled}
	}
	return end
}
