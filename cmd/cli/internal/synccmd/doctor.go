package synccmd

import (
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/doctor"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/runs"
	"claimset/git-claimset/lab"
)

// Doctor is git claimset doctor.
var Doctor = &command.Verb{
	Name: "doctor", Access: command.Keeps,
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
	Declare: func(f *command.Flags) command.Action {
		var fix bool
		var attempt string
		f.Switch(&fix, "fix", "restore what git holds, keeping a copy of what is replaced")
		f.Text(&attempt, "close", "record the open `ATTEMPT` as crashed")
		return func(c *command.Call) error {
			switch {
			case attempt != "" && fix:
				return app.Usagef("--fix and --close are separate steps")
			case attempt != "" && app.MCPClient() != "": // the run is written as whoever began it
				return app.Usagef("an attempt is closed at the command line, not over MCP")
			case attempt != "":
				return closeAttempt(c, attempt)
			}
			findings, err := examine(c, fix)
			if err != nil {
				return err
			}
			return printFindings(c, findings)
		}
	},
}

func examine(c *command.Call, fix bool) ([]doctor.Finding, error) {
	if c.DryRun {
		c.Say(lab.Info, "dry run: nothing is restored")
		return doctor.DryRun(c.Session().Where())
	}
	return doctor.Examine(c.Session().Where(), fix)
}

func closeAttempt(c *command.Call, name string) error {
	outcome, err := runs.CloseAttempt(c.Session(), name)
	if err == nil && c.DryRun {
		return c.Would("record the attempt %s as a crashed run", name)
	} else if err == nil {
		c.PrintOutcome(outcome)
	}
	return err
}

func printFindings(c *command.Call, findings []doctor.Finding) error {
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
	return command.FailUnless(result.OK)
}
