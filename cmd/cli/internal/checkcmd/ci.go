package checkcmd

import (
	"os"

	"claimset/ci"
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/checks"
	"claimset/git-claimset/lab"
)

// CI is git claimset ci.
var CI = &command.Verb{
	Name:    "ci",
	Summary: "check a pull request, and audit every study on the remote",
	Help: `Refuses a pull request that mixes record and code, then verifies each study's
rules, files, receipts and whole history. Without a head it checks only the studies.

Under GitHub Actions the revisions and names default from the event, and the
findings become annotations and a step summary. setup --ci writes the workflow.`,
	Example: `git claimset ci
git claimset ci --base origin/main --head HEAD`,
	Declare: func(f *command.Flags) command.Action {
		var o ci.Options
		f.Text(&o.Base, "base", "the `REV` that the pull request would be merged into")
		f.Text(&o.Head, "head", "the `REV` at the tip of the pull request")
		f.Text(&o.BaseRef, "base-ref", "the `NAME` of the base's branch")
		f.Text(&o.HeadRef, "head-ref", "the `NAME` of the head's branch")
		f.Text(&o.Remote, "remote", "the `NAME` of the remote that holds the studies; by default origin")
		f.Each(&o.Accept, "accept", "report what this past `COMMIT` of a study broke as warnings")
		f.Each(&o.Since, "since", "check only what its study has gained after this `COMMIT`, which passed before")
		declareGates(f, &o.FailOn)
		var manuscript []string
		f.Each(&manuscript, "manuscript", "also run manuscript check on this `FILE` of the checkout")
		return func(c *command.Call) error { return checkRemote(c, o, manuscript) }
	},
}

func checkRemote(c *command.Call, o ci.Options, manuscript []string) error {
	if err := o.FillFromGitHub(); err != nil {
		return err
	}
	if (o.Base == "") != (o.Head == "") {
		return app.Usagef("--base and --head go together")
	}
	result, err := checks.CI(c.Session(), o, manuscript)
	if err != nil {
		return err
	}
	c.Print(result, func() {
		for _, line := range result.Lines() {
			c.Linef("%s", ci.Defuse(line))
		}
		if os.Getenv("GITHUB_ACTIONS") == "true" {
			c.PrintLines(result.Annotations())
		}
	})
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		if err := result.AppendSummary(path); err != nil {
			c.Say(lab.Info, "the step summary was not written: %v", err)
		}
	}
	return command.FailUnless(result.OK)
}
