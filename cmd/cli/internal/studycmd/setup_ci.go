package studycmd

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"claimset/ci"
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/git-claimset/lab"
	"claimset/refs"
)

// ciSetup is the part of setup that writes the workflow.
type ciSetup struct {
	wanted bool
	from   string
	source ci.Source
}

func (s *ciSetup) declare(f *command.Flags) {
	f.Switch(&s.wanted, "ci", "write the GitHub workflow that checks pull requests and studies")
	f.Text(&s.from, "from", "with --ci, build the tool from `URL@COMMIT`; by default where it was installed from")
}

func (s *ciSetup) check(c *command.Call) (err error) {
	if !s.wanted {
		if s.from != "" {
			return app.Usagef("--from goes with --ci")
		}
		return nil
	}
	from := cmp.Or(s.from, c.Program().Source)
	if from == "" {
		return app.Usagef("this build does not know where it was installed from").Try("git claimset setup --ci --from URL@COMMIT")
	}
	if s.source, err = ci.ParseSource(from); err != nil {
		return app.Usagef("%v", err)
	}
	return nil
}

func (s *ciSetup) write(c *command.Call) error {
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
	c.Say(lab.Info, "wrote %s; commit %s, and make its check a required one", ci.WorkflowPath, path.Dir(ci.WorkflowPath))
	c.Say(lab.Info, "on pull_request, the default trigger, a pull request can edit its own check, so review changes to that file.\n"+
		"pull_request_target prevents that, but in a public repository an administrator must first allow it in an Actions policy")
	if !strings.HasPrefix(s.source.URL, "https://") {
		c.Say(lab.Info, "a hosted runner may be unable to clone %s; --from takes a public https address", s.source.URL)
	}
	c.Say(lab.Info, "the workflow detects a damaged study, but cannot prevent one. To forbid deleting and forcing, save this as ruleset.json:")
	c.Remark("%s", ci.Ruleset)
	c.Say(lab.Info, "then run: gh api -X POST 'repos/{owner}/{repo}/rulesets' --input ruleset.json")
	return nil
}
