package cli

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/runner"
)

func declareSweep(f *Flags, o *experiment.Options) {
	f.Each(&o.ResultsFrom, "results-from", "take the numbers from this JSON, YAML, TOML, CSV, TSV or JSON Lines `FILE`, which the command writes")
	f.Switch(&o.Appends, "appends", "with --results-from: the command adds to a table, whose earlier rows give no results")
	declareLabels(f, o)
	f.Each(&o.Each, "each", "run the command for each of `NAME=VALUE,…`, with the value in place of {NAME}; NAME=1..10 counts")
	declareComparison(f, o)
}

func declareLabels(f *Flags, o *experiment.Options) {
	f.Each(&o.Labels, "label", "take this `COLUMN` as a condition, although it holds numbers")
}

func declareComparison(f *Flags, o *experiment.Options) {
	f.Each(&o.Compare, "compare", "give each variable's difference between two arms, as `NAME=ARM:COMPARATOR`")
	f.Text(&o.Unit, "unit", "with --compare: the `CONDITION` that tells the repetitions apart, such as seed")
}

// newExperiment checks the options and the parameters that a user gave a run.
func newExperiment(o experiment.Options, parameters canon.Object) (*experiment.Experiment, error) {
	for _, name := range []string{experiment.ParamOptions, event.ParamImported} {
		if parameters.Get(name) != "" {
			return nil, usagef("the parameter %s is set by the tool", name).try("give yours another name")
		}
	}
	x, err := experiment.New(o)
	if err != nil {
		return nil, usagef("%v", err)
	}
	return x, nil
}

// runWith is Run for a job that does what the options ask.
func (c *Call) runWith(o experiment.Options, job runner.Job) error {
	x, err := newExperiment(o, job.Parameters)
	if err != nil {
		return err
	}
	if job, err = x.Job(job); err != nil {
		return usagef("%v", err)
	}
	c.warn(x.Warnings(job.Command))
	return c.Run(job)
}
