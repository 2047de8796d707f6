package cli

import (
	"bufio"
	"os"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

func init() {
	register(&Verb{
		Name: "reproduce", Group: Testing, Order: 90, Access: Writes, Without: []string{"supersedes"},
		Summary: "run a recorded run again from its exact code, and compare",
		Help: `Checks out the run's commit in a temporary folder, applies the changes that were
uncommitted then, checks the hashes of its data, and asks before it runs the command.
The rerun is recorded as exploratory. Each result is printed beside the original,
and the exit code is 1 if any differs.

The command comes from the record, and runs with your rights: read it first.`,
		Example: `git claimset reproduce RN4
git claimset reproduce RN4 --yes --tolerance 0.001`,
		Args: []Arg{{Name: "RUN", Help: "the run to repeat"}},
		Declare: func(f *Flags) Action {
			var yes bool
			f.Switch(&yes, "yes", "run the command without asking")
			tolerance := f.Float64("tolerance", 0, "the `FRACTION` of its original by which a value may differ")
			return func(c *Call) error {
				if !(*tolerance >= 0 && *tolerance < 1e6) {
					return usagef("--tolerance takes a fraction such as 0.001")
				}
				return c.reproduce(event.ID(c.Arg(0)), *tolerance, yes)
			}
		},
	})
}

func (c *Call) reproduce(id event.ID, tolerance float64, yes bool) error {
	_, view, err := c.Load()
	if err == nil && view.Get(id) == nil && c.place.Keeper.Refresh() {
		_, view, err = c.Load()
	}
	if err != nil {
		return err
	}
	original, err := findRun(view, id)
	switch {
	case err != nil:
		return err
	case original.Imported() || original.IsCounter():
		return rules.Refuse(rules.Record, "%s ran none of the project's code, so there is nothing to reproduce", id)
	}
	job, err := experiment.Repeat(original)
	if err != nil {
		return err
	}
	if job.By, err = c.Writer(view); err != nil {
		return err
	}
	job.Parameters.Set(event.ParamReproduces, canon.Text(string(id)))
	job.Parameters.Set(event.ParamTolerance, canon.Float(tolerance))
	scene, err := c.place.Recreate(id, original)
	if err != nil {
		return err
	}
	defer scene.Remove()
	if scene.Patch != nil {
		job.Inputs = append(job.Inputs, runner.Input{Name: event.PatchFile, Data: scene.Patch})
	}
	c.Say(lab.Info, "%s ran, at the commit %.12s:\n%s", id, original.CodeVersion, Escape(original.CommandLine()))
	if options, _ := experiment.OptionsOf(original); len(options.Flags()) > 0 { // Repeat has read them
		c.Say(lab.Info, "with %s", Escape(event.ShellWords(options.Flags()...)))
	}
	if err := c.consent(yes); err != nil {
		return err
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	if err := os.Chdir(scene.Dir); err != nil {
		return err
	}
	defer os.Chdir(here) //nolint:errcheck // only so that the scene can be removed
	outcome, err := c.record(job, c.Stderr)
	if outcome == nil {
		return err
	}
	return c.compareRerun(id, outcome, tolerance)
}

func (c *Call) consent(given bool) error {
	if given || c.DryRun {
		return nil
	}
	if terminalOf(c.Stdin) == nil {
		return rules.Refuse(rules.Record, "nothing was run, since there is no terminal to ask at").Try("read the command above, and add --yes")
	}
	c.remark("Run it? [y/N]")
	answer, _ := bufio.NewReader(c.Stdin).ReadString('\n') // no answer is a no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return rules.Refuse(rules.Record, "nothing was run")
	}
	return nil
}

func (c *Call) compareRerun(id event.ID, outcome *runner.Outcome, tolerance float64) error {
	_, view, err := c.Load()
	if err != nil {
		return err
	}
	comparison := graph.Compare(view, view.Get(id), view.Get(outcome.Run.ID), tolerance)
	c.sayRecorded(outcome)
	c.printView(comparison)
	if !comparison.Agrees {
		return ExitCode(exitRefused)
	}
	return nil
}
