package command

import (
	"fmt"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/runs"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/runner"
)

// RunStreams returns the streams that a run's command is connected to.
func (c *Call) RunStreams() runs.Streams {
	streams := runs.Streams{Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr}
	if app.MCPClient() != "" && c.JSON { // the client reads standard output as the result alone
		streams.Stdout = c.Stderr
	}
	return streams
}

// Run runs and records a job, prints the outcome, and ends with the job's exit code.
func (c *Call) Run(job runner.Job) error {
	o, err := runs.Run(c.Session(), job, c.RunStreams())
	if err != nil {
		return err
	} else if c.DryRun {
		return c.WouldRun(job.Command)
	}
	c.PrintOutcome(o)
	return ExitCode(o.ExitCode())
}

// RunStep runs and records a job that is one step of a command. Under --json
// standard output is left for that command's result.
func (c *Call) RunStep(job runner.Job) (*runner.Outcome, error) {
	streams := runs.Streams{Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr}
	if c.JSON {
		streams.Stdout = c.Stderr
	}
	o, err := runs.Run(c.Session(), job, streams)
	if err == nil {
		c.SayRecorded(o)
	}
	return o, err
}

// WouldRun ends the dry run of a command.
func (c *Call) WouldRun(command []string) error {
	if c.JSON { // as text, standard output is the command's
		return c.Would("record a run of %s", event.ShellWords(command...))
	}
	c.Say(lab.Info, "dry run: the command was not started, and nothing was written")
	return nil
}

// PrintOutcome says how a run was recorded. Standard output is the command's,
// except under --json.
func (c *Call) PrintOutcome(o *runner.Outcome) {
	if c.SayRecorded(o); c.JSON {
		c.PrintJSON(o)
	}
}

// SayRecorded gives the ID of a run and of its results, on standard error.
func (c *Call) SayRecorded(o *runner.Outcome) {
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
