package cli

import (
	"strings"

	"claimset/cmd/doctor"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/runner"
)

func init() {
	register(&Verb{
		Name: "doctor", Group: Upkeep, Order: 10, Access: Keeps,
		Summary: "explain what is wrong, and restore what git holds",
		Help: `Looks at every study, or at the one named, for files edited by hand, a missing
checkout, a stale lock, open attempts, unpushed commits, hooks that are not active
and a study merged into the code. It exits 1 if a problem remains.

--fix restores the record from git, and keeps a copy of all that it replaces under
lab/private/set-aside. It never touches the code or the remote.

--close records an open attempt of another machine as a crashed run, which counts
as the plan's attempt. Use it only when you know that the run is dead.`,
		Example: `git claimset doctor
git claimset doctor --fix
git claimset doctor --close 3f9c2a71b0de`,
		Declare: func(f *Flags) Action {
			var fix bool
			var attempt string
			f.Switch(&fix, "fix", "restore what git holds, keeping a copy of what is replaced")
			f.Text(&attempt, "close", "record the open `ATTEMPT` as crashed")
			return func(c *Call) error {
				switch {
				case attempt != "" && fix:
					return usagef("--fix and --close are separate steps")
				case attempt != "" && mcpClient() != "": // the run is written as whoever began it
					return usagef("an attempt is closed at the command line, not over MCP")
				case attempt != "":
					return c.closeAttempt(attempt)
				}
				if c.DryRun {
					c.Say(lab.Info, "dry run: nothing is restored")
				}
				findings, err := doctor.Examine(c.Where(), fix && !c.DryRun)
				if err != nil {
					return err
				}
				return c.printFindings(findings)
			}
		},
	})
}

func (c *Call) closeAttempt(name string) error {
	place, err := c.Open()
	if err != nil {
		return err
	}
	outcome, err := runner.Close(place.Lab, name)
	if err == nil && c.DryRun {
		return c.would("record the attempt %s as a crashed run", name)
	} else if err == nil {
		c.PrintOutcome(outcome)
	}
	return err
}

func (c *Call) printFindings(findings []doctor.Finding) error {
	result := struct {
		OK       bool             `json:"ok"`
		Findings []doctor.Finding `json:"findings"`
	}{!doctor.AnyProblem(findings), findings}
	c.Print(result, func() {
		for _, f := range findings {
			c.Linef("%s %s", strings.ToUpper(string(f.Level)), strings.TrimPrefix(f.Study+": "+f.Message, ": "))
			if f.Detail != "" {
				c.Linef("  %s", f.Detail)
			}
			for line := range strings.Lines(f.Remedy) {
				c.Linef("  next: %s", strings.TrimSpace(line))
			}
		}
		if len(findings) == 0 {
			c.Linef("nothing is wrong")
		}
	})
	if !result.OK {
		return ExitCode(exitRefused)
	}
	return nil
}
