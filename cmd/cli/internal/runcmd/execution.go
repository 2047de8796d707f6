package runcmd

import (
	"strconv"
	"strings"
	"time"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/shellwords"
	"claimset/git-claimset/experiment"
)

// executionFlags say where and how a run's cells are executed.
type executionFlags struct {
	jobs                    int
	via, grace              string
	sbatch                  []string
	wait, resumable, resume bool
}

func (e *executionFlags) declare(f *command.Flags) {
	f.IntVar(&e.jobs, "jobs", 0, "run up to `N` cells at once")
	command.Choice(f, &e.via, "via", []string{"slurm"}, "submit the cells to a cluster as one job array, and return")
	f.Each(&e.sbatch, "sbatch", "with --via slurm: `OPTIONS` for sbatch, as in --sbatch='-p gpu --time=2:00:00'")
	f.Switch(&e.wait, "wait", "with --via slurm: wait until the cells have ended, and record the run")
	f.Switch(&e.resumable, "resumable", "if the run is interrupted, leave it open for --resume")
	f.Switch(&e.resume, "resume", "run the cells that an interrupted run has left; its name may follow")
	f.Text(&e.grace, "grace", "the `TIME` that the command has to end after SIGTERM or Ctrl-C, such as 90s or 5m; by default 10s")
}

func (e *executionFlags) parse(f *command.Flags) (x experiment.Execution, err error) {
	if x.Jobs, x.Resumable = e.jobs, e.resumable; f.Changed("jobs") && e.jobs < 1 {
		return x, app.Usagef("--jobs takes a number from 1")
	}
	if e.grace != "" {
		if _, err := strconv.ParseFloat(e.grace, 64); err == nil {
			e.grace += "s"
		}
		if x.Grace, err = time.ParseDuration(e.grace); err != nil || x.Grace <= 0 {
			return x, app.Usagef("--grace takes a time such as 90s or 5m")
		}
	}
	if e.via == "" && !f.AnyGiven("sbatch", "wait") {
		return x, nil
	} else if e.via == "" && !e.resume {
		return x, app.Usagef("--sbatch and --wait go with --via slurm")
	}
	x.Slurm = &experiment.Slurm{Wait: e.wait}
	if len(e.sbatch) == 0 {
		return x, nil
	}
	if x.Slurm.Options, err = shellwords.Split(strings.Join(e.sbatch, " ")); err != nil {
		return x, app.Usagef("--sbatch: %v", err)
	}
	return x, nil
}
