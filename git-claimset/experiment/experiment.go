// Package experiment runs existing scripts without changes to them. It repeats a
// script over a grid, reads results from the files it writes, and compares the arms.
//
// All of that happens inside one ordinary run and ends up in its results file.
// The options are one of the run's parameters, so that it can be made again.
package experiment

import (
	"errors"
	"fmt"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/collect"
	"claimset/git-claimset/internal/compare"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/internal/sweep"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/runner"
)

// ParamOptions is the parameter of a run that holds its Options.
const ParamOptions = convention.ParamOptions

const (
	// ParamName is the parameter of a run that holds the label that the user gave it.
	ParamName = convention.ParamName
	// PackagesFile is the output that holds what the command of Options.EnvFrom printed.
	PackagesFile = convention.PackagesFile
)

// Options are what a run does besides executing its command, as they were typed.
type Options struct {
	Each        []string `json:"each,omitempty"` // NAME=VALUE,VALUE
	ResultsFrom []string `json:"results_from,omitempty"`
	Appends     bool     `json:"appends,omitempty"`
	Labels      []string `json:"labels,omitempty"`
	Compare     []string `json:"compare,omitempty"` // NAME=ARM:COMPARATOR
	Unit        string   `json:"unit,omitempty"`
	// ResultsMatch are regular expressions that find numbers in what the command prints.
	ResultsMatch []string `json:"results_match,omitempty"`
	// Measures, Header and Encoding are as in datafile.Options.
	Measures []string `json:"measures,omitempty"`
	Header   string   `json:"header,omitempty"`
	Encoding string   `json:"encoding,omitempty"`
	// Series are files of curves, and X is their column of steps.
	Series []string `json:"series,omitempty"`
	X      string   `json:"x,omitempty"`
	// Outputs are files, folders or patterns that the command writes outside the run's folder.
	Outputs []string `json:"outputs,omitempty"`
	// ConfigFrom is the file in which the command saves the configuration that it used.
	ConfigFrom string `json:"config_from,omitempty"`
	// EnvFrom is a command line that lists the installed packages.
	EnvFrom string `json:"env_from,omitempty"`
	// Intervals has no flag. FollowRule sets it from the plan.
	Intervals *decision.Intervals `json:"intervals,omitempty"`
}

// OptionsOf returns the options that a recorded run was made with.
func OptionsOf(run *event.Run) (o Options, err error) {
	if recorded := run.Parameters.Get(ParamOptions); !recorded.IsNull() {
		if err = canon.Unmarshal(recorded, &o); err != nil {
			err = fmt.Errorf("the parameter %s: %w", ParamOptions, err)
		}
	}
	return o, err
}

// Flags returns the options as the flags of git claimset run.
func (o Options) Flags() (words []string) {
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, flag, value)
			}
		}
	}
	add("--results-from", o.ResultsFrom...)
	if o.Appends {
		words = append(words, "--appends")
	}
	add("--results-match", o.ResultsMatch...)
	add("--label", o.Labels...)
	add("--measure", o.Measures...)
	add("--header", o.Header)
	add("--encoding", o.Encoding)
	add("--each", o.Each...)
	add("--compare", o.Compare...)
	add("--unit", o.Unit)
	add("--series", o.Series...)
	add("--x", o.X)
	add("--output", o.Outputs...)
	add("--config-from", o.ConfigFrom)
	add("--env-from", o.EnvFrom)
	return words
}

// An Experiment is a set of options that have been checked.
type Experiment struct {
	options   Options
	grid      sweep.Grid
	contrasts []Contrast
	matcher   *datafile.Matcher // nil without ResultsMatch
	execution Execution
}

// New checks options. An error is a mistake in how they were written.
func New(o Options) (*Experiment, error) {
	g, err := sweep.ParseGrid(o.Each)
	if err != nil {
		return nil, err
	}
	contrasts, err := ParseContrasts(o.Compare, o.Unit)
	if err != nil {
		return nil, err
	}
	for _, c := range contrasts {
		for _, arm := range []canon.Value{c.Arm, c.Comparator} {
			if a := g.Axis(c.Factor); a != nil && !a.Has(arm) {
				return nil, fmt.Errorf("--compare names %q, which is not among --each %s", arm.String(), a)
			}
		}
	}
	x := &Experiment{options: o, grid: g, contrasts: contrasts}
	if err := x.prepareReading(); err != nil {
		return nil, err
	}
	return x, nil
}

// Job returns a job that does all that the options ask, and records them.
// Without options, it records nothing more.
func (x *Experiment) Job(job runner.Job) (runner.Job, error) {
	minUnits := 0
	cells := x.sweep(job.Command, &minUnits)
	job.Grace = x.execution.Grace
	if x.plain() && !cells.Resumable && !sweep.UsesRunDir(job.Command, nil) {
		return job, nil
	}
	if err := errors.Join(x.checkFileNames(), x.grid.CheckPlaceholders(job.Command)); err != nil {
		return job, err
	}
	if !x.plain() {
		job.Parameters = slices.Clone(job.Parameters)
		job.Parameters.Set(ParamOptions, canon.Marshal(x.options))
	}
	if len(job.Seeds) == 0 {
		job.Seeds = x.grid.Seeds()
	}
	job.Prepare = func(view *record.Record, run *event.Run) (_ []runner.Input, err error) {
		minUnits, err = x.checkPlan(view, run)
		return nil, err
	}
	err := x.setWork(&job, cells)
	return job, err
}

// plain reports whether the options ask for nothing.
func (x *Experiment) plain() bool {
	return len(x.options.Flags()) == 0 && x.options.Intervals == nil
}

// sweep returns the sweep of a command. It reads *minUnits only after the cells have
// run, since a new run learns that number when its plan is checked.
func (x *Experiment) sweep(command []string, minUnits *int) *sweep.Sweep {
	cells := &sweep.Sweep{
		Grid: x.grid, Command: command, Files: x.options.ResultsFrom, Reading: x.reading(), Extras: x.extras(),
		Jobs: x.execution.Jobs, Resumable: x.execution.Resumable || x.execution.Slurm != nil,
	}
	for _, c := range x.contrasts {
		cells.Compared = append(cells.Compared, c.Factor)
	}
	if !x.plain() {
		cells.Analyse = func(results *collect.Results, log sweep.Log) {
			for _, label := range results.MissingLabels(x.options.Labels) {
				log.Warn(fmt.Sprintf("no file has the column %q that --label names", label))
			}
			log.Warn(results.CheckDuplicates()...)
			x.compare(results, *minUnits, log)
		}
	}
	return cells
}

// Resume returns the job that continues a run which was begun with these options.
// Plan is the version that the run was made under, or nil.
func (x *Experiment) Resume(run *event.Run, plan *event.Plan) (job runner.Job, err error) {
	minUnits := 0
	if plan != nil && run.Label == event.Confirmatory {
		minUnits = unitsNeeded(plan)
	}
	job.Grace = x.execution.Grace
	err = x.setWork(&job, x.sweep(run.Command, &minUnits))
	return job, err
}

// Commands returns the command of each cell.
func (x *Experiment) Commands(command []string) [][]string {
	commands := make([][]string, x.grid.Size())
	for n := range commands {
		commands[n] = x.grid.Cell(n).Command(command)
	}
	return commands
}

// compare adds the differences between the arms to a run's results, and prints them.
func (x *Experiment) compare(results *collect.Results, minUnits int, log sweep.Log) {
	c := compare.Compare(x.contrasts, results.Observations, minUnits)
	if x.options.Intervals != nil {
		c.FollowRule(x.options.Intervals, results.Observations)
	}
	results.Add(c.Results()...)
	log.Warn(c.Remarks...)
	log.Print(prose.Abridge(c.Lines())...)
}

// Repeat returns an exploratory job that does again what a recorded run did, in
// the current folder. It has the run's command, parameters, seeds, data and
// code, and no plan.
func Repeat(run *event.Run) (runner.Job, error) {
	job := runner.Job{
		Exploratory: true, Command: run.Command, Code: run.Code,
		Parameters: run.GivenParameters(), Seeds: run.Seeds, Data: run.Data,
	}
	switch {
	case run.Imported():
		return job, errors.New("its results were imported, so nothing shows what made them")
	case run.Output(convention.NotebookFile) != nil:
		return job, errors.New("it is a cell of a notebook, and depends on what the kernel held")
	case len(run.Command) == 0:
		return job, errors.New("it has no command")
	}
	job.Parameters.Delete(ParamName)
	o, err := OptionsOf(run)
	if err != nil {
		return job, err
	}
	x, err := New(o)
	if err != nil {
		return job, err
	}
	return x.Job(job)
}

// Warnings returns likely mistakes in running a command with these options.
func (x *Experiment) Warnings(command []string) (warnings []string) {
	for _, a := range x.grid.Unused(command) {
		warnings = append(warnings, fmt.Sprintf("the command has no {%s}, so it is the same for each %[1]s", a.Name))
	}
	return warnings
}
