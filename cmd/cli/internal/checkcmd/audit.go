package checkcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/checks"
)

// Audit is git claimset audit.
var Audit = &command.Verb{
	Name: "audit", Access: command.Inspects,
	Summary: "tell a reviewer how far each verdict can be trusted",
	Help: `Verifies every study with its history. For each claim it says what was fixed and
when, what came out, which attempt that was, what had been seen before, and each
concern. It exits with 1 if a record fails, or has a serious concern.

It needs no set-up and no actor, and changes nothing: it works in a temporary copy
of the repository at URL, or else of this clone and its remote. With --study it
reports on one study. With --lab it checks a folder, which has no history.`,
	Example: `git claimset audit https://example.org/lab/project.git
git claimset audit --json
git claimset audit --lab published/lab --no-files`,
	Args: []command.Arg{{Name: "URL", Help: "the repository to audit; by default this one", Optional: true}},
	Declare: func(f *command.Flags) command.Action {
		var noFiles bool
		command.NoFilesFlag(f, &noFiles)
		return func(c *command.Call) error {
			audit, err := checks.Audit(c.Session(), c.Arg(0), noFiles)
			if err != nil {
				return err
			}
			c.PrintView(audit)
			return command.FailUnless(audit.OK)
		}
	},
}
