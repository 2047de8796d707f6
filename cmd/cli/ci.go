package cli

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"claimset/ci"
	"claimset/git-claimset/lab"
	"claimset/refs"
	"claimset/refs/git"
)

func init() {
	register(&Verb{
		Name: "ci", Group: Guarding, Order: 60,
		Summary: "check a pull request, and audit every study on the remote",
		Help: `Refuses a pull request that mixes record and code, then verifies each study's
rules, files, receipts and whole history. Without a head it checks only the studies.

Under GitHub Actions the revisions and names default from the event, and the
findings become annotations and a step summary. setup --ci writes the workflow.`,
		Example: `git claimset ci
git claimset ci --base origin/main --head HEAD`,
		Declare: func(f *Flags) Action {
			var o ci.Options
			f.Text(&o.Base, "base", "the `REV` that the pull request would be merged into")
			f.Text(&o.Head, "head", "the `REV` at the tip of the pull request")
			f.Text(&o.BaseRef, "base-ref", "the `NAME` of the base's branch")
			f.Text(&o.HeadRef, "head-ref", "the `NAME` of the head's branch")
			f.Text(&o.Remote, "remote", "the `NAME` of the remote that holds the studies; by default origin")
			f.Each(&o.Accept, "accept", "report what this past `COMMIT` of a study broke as warnings")
			declareGates(f, &o.FailOn)
			return func(c *Call) error { return c.checkRemote(o) }
		},
	})
}

func (c *Call) checkRemote(o ci.Options) error {
	if err := o.FillFromGitHub(); err != nil {
		return err
	}
	if (o.Base == "") != (o.Head == "") {
		return usagef("--base and --head go together")
	}
	repo, err := git.Open(".")
	if err != nil {
		return err
	}
	defer repo.Close()
	result, err := ci.Check(repo, o)
	if err != nil {
		return err
	}
	c.Print(result, func() {
		for _, line := range result.Lines() {
			c.Linef("%s", ci.Defuse(line))
		}
		if os.Getenv("GITHUB_ACTIONS") == "true" {
			c.printLines(result.Annotations())
		}
	})
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		if err := result.AppendSummary(path); err != nil {
			c.Say(lab.Info, "the step summary was not written: %v", err)
		}
	}
	if !result.OK {
		return ExitCode(exitRefused)
	}
	return nil
}

// ciSetup is the part of setup that writes the workflow.
type ciSetup struct {
	wanted bool
	from   string
	source ci.Source
}

func (s *ciSetup) declare(f *Flags) {
	f.Switch(&s.wanted, "ci", "write the GitHub workflow that checks pull requests and studies")
	f.Text(&s.from, "from", "with --ci, build the tool from `URL@COMMIT`; by default where it was installed from")
}

func (s *ciSetup) check() (err error) {
	if !s.wanted {
		if s.from != "" {
			return usagef("--from goes with --ci")
		}
		return nil
	}
	from := cmp.Or(s.from, installedFrom)
	if from == "" {
		return usagef("this build does not know where it was installed from").try("git claimset setup --ci --from URL@COMMIT")
	}
	if s.source, err = ci.ParseSource(from); err != nil {
		return usagef("%v", err)
	}
	return nil
}

func (s *ciSetup) write(c *Call) error {
	if !s.wanted {
		return nil
	}
	code, err := refs.OpenCheckout(".")
	if err != nil {
		return err
	}
	if code == nil {
		return errors.New("--ci needs a git checkout to write the workflow in")
	}
	defer code.Close()
	if c.DryRun {
		c.Say(lab.Info, "dry run: %s would be written", ci.WorkflowPath)
		return nil
	}
	if err := ci.WriteWorkflow(code.Top, s.source); err != nil {
		return err
	}
	c.Say(lab.Info, "wrote %s; commit it, and make its check a required one", ci.WorkflowPath)
	if !strings.HasPrefix(s.source.URL, "https://") {
		c.Say(lab.Info, "a hosted runner may be unable to clone %s; --from takes a public https address", s.source.URL)
	}
	c.Say(lab.Info, "the workflow detects a damaged study, but cannot prevent one. To forbid deleting and forcing, save this as ruleset.json:")
	c.remark("%s", ci.Ruleset)
	c.Say(lab.Info, "then run: gh api -X POST 'repos/{owner}/{repo}/rulesets' --input ruleset.json")
	return nil
}
