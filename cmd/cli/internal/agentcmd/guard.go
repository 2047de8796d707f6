package agentcmd

import (
	"os"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/git-claimset/lab"
	"claimset/hooks/guard"
	"claimset/hooks/harness"
)

// Guard is git claimset guard.
var Guard = &command.Verb{
	Name:    "guard",
	Summary: "refuse an agent's tool call if it would damage a record",
	Help: `A harness runs this before each tool call, and gives it the call as JSON on
standard input. It refuses what would change a lab other than through this tool,
mix study branches and code, or force, delete or rename a study branch. It runs
nothing of what it inspects. git claimset init --guard registers it.

It refuses by exit code 2, with the reason on standard error. Copilot, Cursor and
Cline are answered in their own JSON instead. --json is for trying a call by hand:
it gives the refusal as any command does, or "ok": true.`,
	Example: `git claimset guard --print-config --agent gemini
git claimset guard < call.json`,
	Declare: func(f *command.Flags) command.Action {
		agent, printConfig := guard.Claude, false
		command.Choice(f, &agent, "agent", harness.Names(), "the `NAME` of the harness")
		f.Switch(&printConfig, "print-config", "print the hook configuration that registers the guard")
		return func(c *command.Call) error {
			if printConfig {
				printHookConfig(c, agent)
				return nil
			}
			if command.Terminal(c.Stdin) != nil {
				return app.Usagef("guard reads a tool call as JSON on standard input").Try("git claimset init --guard has your harness send them")
			}
			if c.JSON {
				return judgeCall(c)
			}
			return answer(c, guard.Respond(agent, c.Stdin, os.Getenv))
		}
	},
}

// printHookConfig prints the file that holds the guard, and names any others.
func printHookConfig(c *command.Call, agent string) {
	h, _ := harness.Find(agent) // the flag takes no other name
	files := h.HookConfig()
	c.Print(files, func() { c.PrintText(files[0].Text) })
	c.Say(lab.Info, "this belongs in %s; git claimset init --agent %s --guard puts it there", files[0].Path, agent)
	for _, other := range files[1:] {
		c.Say(lab.Info, "that command also writes %s, for the opening briefing", other.Path)
	}
}

// judgeCall answers a tool call in this program's own JSON, not a harness's.
func judgeCall(c *command.Call) error {
	call, err := guard.Read(c.Stdin)
	if err != nil {
		return err
	}
	switch violation, err := guard.Check(call, os.Getenv); {
	case err != nil:
		return err
	case violation != nil:
		return violation
	}
	c.PrintJSON(command.Refusal{OK: true})
	return nil
}

func answer(c *command.Call, a guard.Answer) error {
	if a.Stdout != "" {
		c.PrintText(a.Stdout + "\n")
	}
	if a.Stderr != "" {
		c.Remark("%s", a.Stderr)
	}
	if a.Code != 0 {
		return command.ExitCode(a.Code)
	}
	return nil
}
