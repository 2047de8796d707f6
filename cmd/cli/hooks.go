package cli

import (
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/hooks"
	"claimset/refs"
	"claimset/refs/git"
)

func init() {
	register(&Verb{
		Name: "hooks install", Group: Guarding, Order: 10,
		Summary: "install the git hooks that keep record and code apart",
		Help: `Installs pre-commit, pre-merge-commit and pre-push in this clone. A hook that is
there already keeps running. Where husky, lefthook, pre-commit or a shared folder
has the hooks in its charge, nothing is changed: it prints what to add, and exits 1.`,
		Example: `git claimset hooks install`,
		Args:    []Arg{{Name: "BARE-REPO", Help: "with --server, the repository; by default this one", Optional: true}},
		Declare: func(f *Flags) Action {
			var server bool
			f.Switch(&server, "server", "install pre-receive in a bare repository instead")
			return func(c *Call) error {
				if !server && len(c.Args) > 0 {
					return usagef("a repository is named only with --server")
				} else if !server {
					return c.requireHooks(hooks.Install)
				}
				path, err := hooks.InstallServer(append(c.Args, ".")[0])
				if err == nil {
					c.Print(hooks.Status{Hook: hooks.PreReceive, State: hooks.Active, Path: path}, func() { c.Linef("installed %s", path) })
				}
				return err
			}
		},
	})
	register(&Verb{
		Name: "hooks status", Group: Guarding, Order: 11,
		Summary: "say which of this clone's hooks are active",
		Help:    `Exits 1 unless all three are active, and says what would make them so.`,
		Example: `git claimset hooks status`,
		Declare: func(*Flags) Action {
			return func(c *Call) error { return c.requireHooks(hooks.Statuses) }
		},
	})
	register(&Verb{
		Name: "hooks uninstall", Group: Guarding, Order: 12,
		Summary: "remove this clone's hooks, and put back the earlier ones",
		Help:    `Removes only what hooks install wrote. A line that you added yourself stays.`,
		Example: `git claimset hooks uninstall`,
		Declare: func(*Flags) Action {
			return func(c *Call) error {
				_, err := c.showHooks(hooks.Uninstall)
				return err
			}
		},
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

// A hooksStep does something to a clone's hooks, and describes them.
type hooksStep func(*git.Repo) ([]hooks.Status, error)

// requireHooks is showHooks, and fails unless every hook is active.
func (c *Call) requireHooks(step hooksStep) error {
	statuses, err := c.showHooks(step)
	if err == nil && slices.ContainsFunc(statuses, func(s hooks.Status) bool { return s.State != hooks.Active }) {
		return ExitCode(exitRefused)
	}
	return err
}

func (c *Call) showHooks(step hooksStep) ([]hooks.Status, error) {
	code, err := refs.OpenCheckout(".")
	if err != nil {
		return nil, err
	} else if code == nil {
		return nil, git.ErrNoRepository
	}
	defer code.Close()
	statuses, err := step(code.Repo)
	if err != nil {
		return nil, err
	}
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
	return statuses, nil
}

// offerHooks installs the hooks that a clone with studies lacks, and says so. A
// failure is only a warning, since the studies work without them.
func (c *Call) offerHooks(done []refs.Setup) {
	if len(done) == 0 || done[0].Study == nil {
		return
	}
	repo := done[0].Code.Repo
	before, err := hooks.Statuses(repo)
	var after []hooks.Status
	if err == nil {
		after, err = hooks.Install(repo)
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
