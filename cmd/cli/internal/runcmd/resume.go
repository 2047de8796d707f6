package runcmd

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/runs"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/runner"
)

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
