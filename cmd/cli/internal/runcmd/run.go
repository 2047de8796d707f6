// Package runcmd declares the verbs that run, import, repeat and compare experiments.
package runcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/runs"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/runner"
)

// Run is git claimset run.
var Run = &command.Verb{
	Name: "run", Access: command.Writes, Without: []string{"supersedes"},
	Summary: "run a command and record it, with its outputs and results",
	Help: `The command runs in the current folder, without a shell. What it prints is shown
and kept, as is every file that it writes in $CLAIMSET_RUN_DIR. It reports its
numbers as JSON in the file $CLAIMSET_RESULTS:

    [{"variable": "loss", "value": 0.31, "conditions": {"split": "test"}}]

A script that writes a file of its own needs no change: name the file with
--results-from. With --each the command runs once for each cell of a grid, all as
one run, and --compare adds the difference between two arms with its 95% interval.

With --jobs the cells run side by side, and with --via slurm on a cluster. Each then
needs a results file of its own: {run_dir} stands for the cell's folder.
Options that every run needs can stand in the project's .claimset.toml.

Under a confirmatory plan the run is the test. The attempt is reserved before it
starts and counts however it ends, so try the command with --exploratory first.
If the plan fixes a command, leave yours out; another needs --deviation.
The exit code is the command's.`,
	Example: `git claimset run -- python3 explore.py
git claimset run --plan PL1 --seed 7 --data test.csv -- ./evaluate --seed 7
git claimset run --results-from metrics.json --each seed=1,2,3 --each variant=fp32,int8 --compare variant=int8:fp32 --unit seed -- ./eval {seed} {variant}
git claimset run --plan PL1 --each seed=1..200 --via slurm --sbatch='-p gpu' --results-from {run_dir}/m.json -- ./eval {seed} {run_dir}/m.json
git claimset run --resume`,
	Args: []command.Arg{{Name: "COMMAND", Help: "the program and its arguments; not needed if the plan fixes them", Command: true, Optional: true}},
	Declare: func(f *command.Flags) command.Action {
		var job runner.Job
		var data, privateData, settings []string
		var name string
		var noPin bool
		var invocation InvocationFlags
		var how executionFlags
		f.ID(&job.Plan, "plan", "the `PLAN` that the run is made under")
		f.Switch(&job.Exploratory, "exploratory", "do not count the run as its plan's test")
		f.Text(&name, "name", "a `LABEL` for the run, shown in tables and plots")
		f.Paths(&data, "data", "record the hash of an input `FILE` or folder")
		f.Paths(&privateData, "private-data", "as --data, and push only the results of this and every later run that reads the `FILE`")
		f.Text(&job.Deviation, "deviation", "go ahead with other data or another command than the plan's, and record `WHY`")
		command.SettingFlag(f, &settings)
		invocation.Declare(f)
		how.declare(f)
		DeclareNoDefaults(f)
		command.NoPinFlag(f, &noPin)
		return func(c *command.Call) error {
			if !how.resume { // a resumed run has the options that it began with
				if err := takeRunDefaults(c, job.Plan); err != nil {
					return err
				}
			}
			execution, err := how.parse(f)
			if err != nil {
				return err
			} else if how.resume {
				return reportPause(c, resume(c, runs.Resumption{Plan: job.Plan, Execution: execution, Deviation: job.Deviation}))
			}
			in, err := invocation.For(c.Args)
			if err != nil {
				return err
			}
			job.Command, job.Parameters, job.Seeds, job.Pin = in.Command, in.Parameters, in.Seeds, !noPin
			request := runs.Request{Job: job, Options: in.Options, Execution: execution, DataFiles: data, PrivateData: privateData, Settings: settings}
			if err := request.FollowPlan(c.Session(), ParseInvocation); err != nil {
				return err
			}
			if name != "" {
				request.Parameters.Set(experiment.ParamName, canon.Text(name))
			}
			if job, err = runs.Prepare(c.Session(), request); err != nil {
				return err
			}
			return reportPause(c, c.Run(job))
		}
	},
}
