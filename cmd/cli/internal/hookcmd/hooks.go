// Package hookcmd declares the verbs that protect a record with hooks and file attributes.
package hookcmd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/hooks"
	"claimset/refs"
	"claimset/refs/git"
)

// HooksInstall is git claimset hooks install.
var HooksInstall = &command.Verb{
	Name: "hooks install", Changes: true,
	Summary: "install the git hooks that keep record and code apart",
	Help: `Installs pre-commit, pre-merge-commit and pre-push in this clone. A hook that is
there already keeps running. Where husky, lefthook, pre-commit or a shared folder
has the hooks in its charge, nothing is changed: it prints what to add, and exits 1.

With --server it installs pre-receive in a bare repository, Gitea's too, which then
refuses every push that damages a record.`,
	Example: `git claimset hooks install`,
	Args:    bareRepoArg,
	Declare: hooksAction(hooks.Set.Install, true),
}

// HooksStatus is git claimset hooks status.
var HooksStatus = &command.Verb{
	Name:    "hooks status",
	Summary: "say which hooks are active",
	Help:    `Exits 1 unless all are active, and says what would make them so.`,
	Example: `git claimset hooks status`,
	Args:    bareRepoArg,
	Declare: hooksAction(hooks.Set.Statuses, true),
}

// HooksUninstall is git claimset hooks uninstall.
var HooksUninstall = &command.Verb{
	Name: "hooks uninstall", Changes: true,
	Summary: "remove the hooks, and put back the earlier ones",
	Help:    `Removes only what hooks install wrote. A line that you added yourself stays.`,
	Example: `git claimset hooks uninstall`,
	Args:    bareRepoArg,
	Declare: hooksAction(hooks.Set.Uninstall, false),
}

// Hook is git claimset hook.
var Hook = &command.Verb{
	Name: "hook", Hidden: true,
	Summary: "make the check of one git hook",
	Args:    []command.Arg{{Name: "HOOK", Help: "git's name for the hook"}, {Name: "ARG", Help: "what git gave the hook", Optional: true, Many: true}},
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			return hooks.Run(hooks.Name(c.Args[0]), hooks.Call{Args: c.Args[1:], Stdin: c.Stdin, Tell: c.Tell})
		}
	},
}

var bareRepoArg = []command.Arg{{Name: "BARE-REPO", Help: "with --server, the repository; by default this one", Optional: true}}

// hooksAction declares a verb that does a step to a repository's hooks and
// describes them. With mustBeActive, it fails unless every hook is then active.
func hooksAction(step func(hooks.Set, *git.Repo) ([]hooks.Status, error), mustBeActive bool) func(*command.Flags) command.Action {
	return func(f *command.Flags) command.Action {
		var server bool
		f.Switch(&server, "server", "pre-receive in a bare repository, instead of this clone's hooks")
		return func(c *command.Call) error {
			repo, err := hookedRepo(c, server)
			if err != nil {
				return err
			}
			defer repo.Close()
			set := hooks.Local
			if server {
				set = hooks.Server
			}
			if c.DryRun {
				return wouldHook(c, set, repo, mustBeActive)
			}
			statuses, err := step(set, repo)
			if err != nil {
				return err
			}
			showHooks(c, statuses)
			inactive := slices.ContainsFunc(statuses, func(s hooks.Status) bool { return s.State != hooks.Active })
			return command.FailUnless(!mustBeActive || !inactive)
		}
	}
}

// wouldHook shows the hooks as they are, in place of installing or removing them.
func wouldHook(c *command.Call, set hooks.Set, repo *git.Repo, install bool) error {
	statuses, err := set.Statuses(repo)
	if err != nil {
		return err
	}
	showHooks(c, statuses)
	if install {
		c.Say(lab.Info, "dry run: the hooks that are %s would be installed", hooks.Missing)
	} else {
		c.Say(lab.Info, "dry run: what hooks install wrote would be removed")
	}
	return nil
}

// hookedRepo opens the repository whose hooks are meant.
func hookedRepo(c *command.Call, server bool) (*git.Repo, error) {
	if server {
		dir := cmp.Or(c.Arg(0), ".")
		repo, err := git.OpenBare(dir)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		} else if repo.Top != "" {
			return nil, rules.Refuse(rules.Layout, "%s is a checkout, not a bare repository", repo.Top).Try("name the repository that is pushed to")
		}
		return repo, nil
	}
	if len(c.Args) > 0 {
		return nil, app.Usagef("a repository is named only with --server")
	}
	code, err := refs.OpenCheckout(".")
	if err != nil {
		return nil, err
	} else if code == nil {
		return nil, git.ErrNoRepository
	} else if code.Enabled("core.bare") && git.SameFile(code.GitDir, ".") {
		return nil, rules.Refuse(rules.Layout, "%s is a bare repository", code.GitDir).Try("for its pre-receive hook, add --server")
	}
	return code.Repo, nil
}

func showHooks(c *command.Call, statuses []hooks.Status) {
	c.Print(statuses, func() {
		for _, s := range statuses {
			c.Linef("%s", strings.TrimSuffix(string(s.Hook)+": "+string(s.State)+"; "+s.Note, "; "))
			if s.State == hooks.Manual {
				for line := range strings.SplitSeq(s.Remedy, "\n") {
					c.Linef("  %s", line)
				}
			}
		}
	})
}
