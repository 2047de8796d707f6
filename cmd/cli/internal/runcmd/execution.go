package runcmd

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/runs"
	"claimset/cmd/internal/shellwords"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/runner"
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

// resumeFlags are those that a resumed run takes. The rest were fixed when it began.
var resumeFlags = strings.Fields("resume plan deviation jobs grace via sbatch wait by study lab json dry-run allow-secrets")

func resume(c *command.Call, r runs.Resumption) error {
	var fixed []string
	c.Flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains(resumeFlags, flag.Name) {
			fixed = append(fixed, flag.Name)
		}
	})
	if len(fixed) > 0 {
		return app.Usagef("--%s was fixed when the run began", fixed[0]).Try("git claimset run --resume")
	} else if len(c.Args) > 1 {
		return app.Usagef("a resumed run keeps its command").Try("git claimset run --resume")
	}
	r.Name, r.Streams = c.Arg(0), c.RunStreams()
	o, err := runs.Resume(c.Session(), r)
	if err != nil {
		return err
	} else if c.DryRun {
		return c.Would("resume the run")
	}
	c.PrintOutcome(o)
	return command.ExitCode(o.ExitCode())
}

// reportPause turns the error of a run that has paused into its report. A run that
// Slurm is working on is a success so far.
func reportPause(c *command.Call, err error) error {
	paused, ok := errors.AsType[*runner.Paused](err)
	if !ok {
		return err
	}
	progress, submitted := app.Progress(paused.Unrecorded)
	c.Say(lab.Info, "the run %s is not recorded yet: %s", paused.Name(), progress)
	if submitted {
		c.Say(lab.Info, "git claimset runs shows how far it is, and git claimset run --resume --wait waits for it")
	}
	if c.JSON {
		c.PrintJSON(struct {
			Name      string `json:"unrecorded"`
			Submitted bool   `json:"submitted"`
			Progress  string `json:"progress"`
		}{paused.Name(), submitted, progress})
	}
	return command.FailUnless(submitted)
}

// SlurmCell is what each element of a job array runs.
var SlurmCell = &command.Verb{
	Name: runs.CellVerb, Hidden: true,
	Summary: "run one cell of a submitted run",
	Args:    []command.Arg{{Name: "DIR", Help: "the run's work folder"}, {Name: "CELL", Help: "the cell's number, from 0"}},
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			n, err := strconv.Atoi(c.Arg(1))
			if err != nil {
				return app.Usagef("%q is not the number of a cell", c.Arg(1))
			}
			succeeded, err := runs.RunCell(c.Session(), c.Arg(0), n)
			if err != nil {
				return err
			}
			return command.FailUnless(succeeded)
		}
	},
}

// SlurmCollect is what the job that follows an array runs.
var SlurmCollect = &command.Verb{
	Name: runs.CollectVerb, Hidden: true, Access: command.Keeps,
	Summary: "record the submitted runs that have ended",
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			_, err := c.Session().OpenForWrite() // which collects them
			return err
		}
	},
}
