// Package checkcmd declares the verbs that judge a record, and change nothing.
package checkcmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/checks"
	"claimset/git-claimset/gate"
	"claimset/refs"
)

// Verify is git claimset verify.
var Verify = &command.Verb{
	Name: "verify", Access: command.Inspects,
	Summary: "check the hash chain, the rules and the files",
	Help: `Reports every violation with its rule, event and line, and exits with 1 if there
is any. Where git still has the original of an altered line, it shows the change.
Warnings and notes do not fail the record, unless --fail-on names them.`,
	Example: `git claimset verify --remote
git claimset verify --lab published/lab --no-files`,
	Declare: func(f *command.Flags) command.Action {
		var o refs.VerifyOptions
		f.Switch(&o.Remote, "remote", "also fetch the study's branch, and check the log and its receipts against it")
		f.Text(&o.Since, "since", "with --remote, check only what was added after this `COMMIT`, which you have verified before")
		command.NoFilesFlag(f, &o.NoFiles)
		var gates []gate.Name
		declareGates(f, &gates)
		roots := f.String("tsa-roots", "", "a PEM `FILE` of the root certificates that timestamps must lead to")
		return func(c *command.Call) (err error) {
			if f.Changed("tsa-roots") {
				if o.Roots, err = checks.ReadRoots(*roots); err != nil {
					return err
				}
			}
			return verifyLab(c, o, gates)
		}
	},
}

func verifyLab(c *command.Call, o refs.VerifyOptions, gates []gate.Name) error {
	result, err := checks.Verify(c.Session(), o, gates)
	if err != nil {
		return err
	}
	c.PrintView(result)
	return command.FailUnless(result.OK)
}
