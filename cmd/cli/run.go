package cli

import (
	"fmt"
	"io"
	"math/big"
	"os"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/runner"
	"claimset/refs/git"
)

func init() {
	register(&Verb{
		Name: "run", Group: Testing, Order: 60, Access: Writes, Without: []string{"supersedes"},
		Summary: "run a command and record it, with its outputs and results",
		Help: `The command runs in the current folder, without a shell. What it prints is shown
and kept, as is every file that it writes in $CLAIMSET_RUN_DIR. It reports its
numbers as JSON in the file $CLAIMSET_RESULTS:

    [{"variable": "loss", "value": 0.31, "conditions": {"split": "test"}}]

A script that writes a file of its own needs no change: name the file with
--results-from. With --each the command runs once for each cell of a grid, all as
one run, and --compare adds the difference between two arms with its 95% interval.

Under a confirmatory plan the run is the test. The attempt is reserved before it
starts and counts however it ends, so try the command with --exploratory first.
The exit code is the command's.`,
		Example: `git claimset run -- python3 explore.py
git claimset run --plan PL1 --seed 7 --data test.csv -- ./evaluate --seed 7
git claimset run --results-from metrics.json --each seed=1,2,3 --each variant=fp32,int8 --compare variant=int8:fp32 --unit seed -- ./eval {seed} {variant}`,
		Args: []Arg{{Name: "COMMAND", Help: "the program and its arguments", Command: true}},
		Declare: func(f *Flags) Action {
			var job runner.Job
			var params, seeds, data, settings []string
			var noPin bool
			var options experiment.Options
			f.ID(&job.Plan, "plan", "the `PLAN` that the run is made under")
			f.Switch(&job.Exploratory, "exploratory", "do not count the run as its plan's test")
			f.Each(&params, "param", "record a parameter as `NAME=VALUE`; the value is JSON if it parses, else text")
			f.Each(&seeds, "seed", "record a random seed, an `INTEGER`; pass it to the command yourself")
			f.Each(&data, "data", "record the hash of an input `FILE`")
			declareSettings(f, &settings)
			declareSweep(f, &options)
			f.Switch(&noPin, "no-pin", "do not push the code with the record: neither its commit nor its uncommitted changes")
			return func(c *Call) (err error) {
				job.Command, job.Pin = c.Args, !noPin
				if job.Parameters, err = parsePairs("param", params); err != nil {
					return err
				}
				if job.Seeds, err = runSeeds(seeds); err != nil {
					return err
				}
				for _, path := range data {
					file, err := runner.HashData(path)
					if err != nil {
						return fmt.Errorf("--data: %w", err)
					}
					place, err := c.Open()
					if err != nil {
						return err
					}
					file.Path = place.DataPath(path)
					job.Data = append(job.Data, file)
				}
				if err := c.recordSettings(&job, settings); err != nil {
					return err
				}
				return c.runWith(options, job)
			}
		},
	})
}

func runSeeds(words []string) ([]canon.Value, error) {
	var seeds []canon.Value
	for _, word := range words {
		seed, ok := new(big.Int).SetString(word, 10)
		if !ok {
			return nil, usagef("--seed takes a whole number, not %q", word)
		}
		seeds = append(seeds, canon.Value(seed.String()))
	}
	return seeds, nil
}

// Run carries out a job as the call's writer and from the caller's code, prints
// the outcome, and ends with the job's exit code. If job.Pin is set, the code is
// pinned where it can be.
func (c *Call) Run(job runner.Job) error {
	_, view, err := c.Load()
	if err != nil {
		return err
	}
	if err := c.place.MayRun("."); err != nil {
		return err
	}
	if job.By, err = c.Writer(view); err != nil {
		return err
	}
	if err := c.noteCode(&job); err != nil {
		return err
	}
	stdout := c.Stdout
	if mcpClient() != "" && c.JSON { // the client reads standard output as the result alone
		stdout = c.Stderr
	}
	o, err := c.record(job, stdout)
	if o == nil {
		return err
	}
	c.PrintOutcome(o)
	return ExitCode(o.ExitCode())
}

// record carries out a job that is complete. In a dry run there is no outcome.
func (c *Call) record(job runner.Job, stdout io.Writer) (*runner.Outcome, error) {
	r := runner.Runner{
		Lab: c.place.Lab, Version: Version, MaxFileSize: c.place.MaxFileSize(),
		Env: git.CleanEnv(os.Environ()), Stdin: c.Stdin, Stdout: stdout, Stderr: c.Stderr,
	}
	o, err := r.Run(job)
	if err != nil {
		return nil, err
	}
	if c.DryRun {
		if c.JSON { // as text, standard output is the command's
			return nil, c.would("record a run of %s", event.ShellWords(job.Command...))
		}
		c.Say(lab.Info, "dry run: the command was not started, and nothing was written")
		return nil, nil
	}
	c.attachNotes(o.Run)
	return o, nil
}

// PrintOutcome says how a run was recorded. Standard output is the command's,
// except under --json.
func (c *Call) PrintOutcome(o *runner.Outcome) {
	if c.sayRecorded(o); c.JSON {
		c.PrintJSON(o)
	}
}

func (c *Call) sayRecorded(o *runner.Outcome) {
	for _, problem := range prose.Abridge(o.Problems) {
		c.Say(lab.Info, "%s", problem)
	}
	run := event.As[event.Run](o.Run)
	line := fmt.Sprintf("recorded %s (%s, %s", o.Run.ID, run.Kind(), run.ExitStatus)
	if run.ExitCode != nil {
		line += fmt.Sprintf(", exit code %d", *run.ExitCode)
	}
	switch ids, n := event.IDs(o.Results), len(o.Results); {
	case n == 0:
		c.Say(lab.Info, "%s)", line)
	case n <= 20:
		c.Say(lab.Info, "%s); results %s", line, event.Join(ids, " "))
	default:
		c.Say(lab.Info, "%s); results %s to %s", line, ids[0], ids[n-1])
	}
}
