package cli

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/hooks"
	"claimset/refs"
	"claimset/refs/git"
)

func init() {
	register(&Verb{
		Name: "hooks install", Group: Guarding, Order: 10, Changes: true,
		Summary: "install the git hooks that keep record and code apart",
		Help: `Installs pre-commit, pre-merge-commit and pre-push in this clone. A hook that is
there already keeps running. Where husky, lefthook, pre-commit or a shared folder
has the hooks in its charge, nothing is changed: it prints what to add, and exits 1.

With --server it installs pre-receive in a bare repository, Gitea's too, which then
refuses every push that damages a record.`,
		Example: `git claimset hooks install`,
		Args:    bareRepoArg,
		Declare: hooksAction(hooks.Set.Install, true),
	})
	register(&Verb{
		Name: "hooks status", Group: Guarding, Order: 11,
		Summary: "say which hooks are active",
		Help:    `Exits 1 unless all are active, and says what would make them so.`,
		Example: `git claimset hooks status`,
		Args:    bareRepoArg,
		Declare: hooksAction(hooks.Set.Statuses, true),
	})
	register(&Verb{
		Name: "hooks uninstall", Group: Guarding, Order: 12, Changes: true,
		Summary: "remove the hooks, and put back the earlier ones",
		Help:    `Removes only what hooks install wrote. A line that you added yourself stays.`,
		Example: `git claimset hooks uninstall`,
		Args:    bareRepoArg,
		Declare: hooksAction(hooks.Set.Uninstall, false),
	})
	register(&Verb{
		Name: "hook", Hidden: true,
		Summary: "make the check of one git hook",
		Args:    []Arg{{Name: "HOOK", Help: "git's name for the hook"}, {Name: "ARG", Help: "what git gave the hook", Optional: true, Many: true}},
		Declare: func(*Flags) Action {
			return func(c *Call) error {
				return hooks.Run(hooks.Name(c.Args[0]), hooks.Call{Args: c.Args[1:], Stdin: c.Stdin, Tell: c.Tell})
			}
		},
	})
}

var bareRepoArg = []Arg{{Name: "BARE-REPO", Help: "with --server, the repository; by default this one", Optional: true}}

// hooksAction declares a verb that does a step to a repository's hooks and
// describes them. With mustBeActive, it fails unless every hook is then active.
func hooksAction(step func(hooks.Set, *git.Repo) ([]hooks.Status, error), mustBeActive bool) func(*Flags) Action {
	return func(f *Flags) Action {
		var server bool
		f.Switch(&server, "server", "pre-receive in a bare repository, instead of this clone's hooks")
		return func(c *Call) error {
			repo, err := c.hookedRepo(server)
			if err != nil {
				return err
			}
			defer repo.Close()
			set := hooks.Local
			if server {
				set = hooks.Server
			}
			if c.DryRun {
				return c.wouldHook(set, repo, mustBeActive)
			}
			statuses, err := step(set, repo)
			if err != nil {
				return err
			}
			c.showHooks(statuses)
			if mustBeActive && slices.ContainsFunc(statuses, func(s hooks.Status) bool { return s.State != hooks.Active }) {
				return ExitCode(exitRefused)
			}
			return nil
		}
	}
}

// wouldHook shows the hooks as they are, in place of installing or removing them.
func (c *Call) wouldHook(set hooks.Set, repo *git.Repo, install bool) error {
	statuses, err := set.Statuses(repo)
	if err != nil {
		return err
	}
	c.showHooks(statuses)
	if install {
		c.Say(lab.Info, "dry run: the hooks that are %s would be installed", hooks.Missing)
	} else {
		c.Say(lab.Info, "dry run: what hooks install wrote would be removed")
	}
	return nil
}

// hookedRepo opens the repository whose hooks are meant.
func (c *Call) hookedRepo(server bool) (*git.Repo, error) {
	if server {
		dir := append(c.Args, ".")[0]
		repo, err := git.Open(dir)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		} else if repo.Top != "" {
			return nil, rules.Refuse(rules.Layout, "%s is a checkout, not a bare repository", repo.Top).Try("name the repository that is pushed to")
		}
		return repo, nil
	}
	if len(c.Args) > 0 {
		return nil, usagef("a repository is named only with --server")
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

func (c *Call) showHooks(statuses []hooks.Status) {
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

// offerHooks installs the hooks that a clone with studies lacks, and says so. A
// failure is only a warning, since the studies work without them.
func (c *Call) offerHooks(done []refs.Setup) {
	if len(done) == 0 || done[0].Study == nil {
		return
	}
	repo := done[0].Code.Repo
	before, err := hooks.Local.Statuses(repo)
	var after []hooks.Status
	if err == nil {
		after, err = hooks.Local.Install(repo)
	}
	if err != nil {
		c.Say(lab.Warning, "the git hooks were not installed: %v", err)
	}
	var installed, inactive []hooks.Name
	for i, s := range after {
		if s.State != hooks.Active {
			inactive = append(inactive, s.Hook)
		} else if before[i].State != hooks.Active {
			installed = append(installed, s.Hook)
		}
	}
	if len(installed) > 0 {
		c.Say(lab.Info, "installed the git hooks %s; git claimset hooks uninstall removes them", event.Join(installed, ", "))
	}
	if len(inactive) > 0 {
		c.Say(lab.Info, "left the git hooks %s alone, as something else manages them; git claimset hooks status says what to add", event.Join(inactive, ", "))
	}
}
