// Package studycmd declares the verbs that start, list and move studies.
package studycmd

import (
	"path/filepath"

	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/people"
	"claimset/cmd/internal/app/studies"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/refs"
)

// Setup is git claimset setup.
var Setup = &command.Verb{
	Name: "setup", Access: command.Keeps, Without: []string{"lab"},
	Summary: "start a study, or attach the studies of a fresh clone",
	Help: `With --study and --title, makes the branch claimset/NAME, checks it out at
claimset/NAME and pushes it. Without --study, checks out every study that the
remote has. It is safe to repeat, and repairs a checkout that was moved or deleted.

With --desk nothing is pushed, so nothing is anchored; a later setup --remote
starts anchoring. Outside git, a study is the plain folder claimset/NAME.

A study keeps the version of the specification that it was begun under. With
--spec-version 0.23 its results are rows of a file in place of events, so that its
log stays small, and it can have estimation plans.

With --me it also registers you in each study, under git's user.name. If a person
of that name is registered already, you write as them from then on.

With --adopt, a study that is committed at claimset/NAME on a code branch moves to
a branch of its own, and its code/ to claimset-code/NAME.`,
	Example: `git claimset setup --study cache-size --title "Does a larger cache help?"
git claimset setup --me
git claimset setup --study cache-size --remote origin
git claimset setup --study cache-size --adopt --by AC1`,
	Declare: func(f *command.Flags) command.Action {
		var o refs.SetupOptions
		declareNewLab(f, &o)
		f.Text(&o.Remote, "remote", "the `REMOTE` to push to; by default origin, or the only one")
		f.Switch(&o.Desk, "desk", "commit, but push nothing")
		var noHooks, lfs bool
		f.Switch(&lfs, "lfs", "store the study's outputs that are too large for git in Git LFS")
		f.Switch(&noHooks, "no-hooks", "do not install the git hooks")
		var me bool
		f.Switch(&me, "me", "register yourself from git's identity")
		var workflow ciSetup
		workflow.declare(f)
		var adopt bool
		var by event.ID
		f.Switch(&adopt, "adopt", "move a study from the code branch to its own")
		f.ID(&by, "by", "the `ACTOR` who records the adoption")
		return func(c *command.Call) error {
			if o.Desk && o.Remote != "" {
				return app.Usagef("a study in desk mode has no remote").Try("give --desk or --remote")
			}
			if err := workflow.check(c); err != nil {
				return err
			}
			if adopt && o.Version != "" {
				return app.Usagef("an adopted study keeps its version").Try("leave out --spec-version")
			}
			if c.Session().By = by; by != "" && !adopt {
				return app.Usagef("only an adoption has a writer").Try("add --adopt, or leave out --by")
			}
			done, err := studies.SetUp(c.Session(), o, adopt)
			if err != nil {
				return err
			}
			if lfs {
				if err := studies.UseLFS(c.Session(), done); err != nil {
					return err
				}
			}
			if err := workflow.write(c); err != nil {
				return err
			}
			if c.DryRun {
				c.Say(lab.Info, "dry run: nothing was fetched or written; this is how the studies would stand")
			} else if !noHooks {
				studies.InstallHooks(c.Session(), done)
			}
			printSetups(c, done)
			if me && !c.DryRun {
				return registerMe(c, done)
			}
			return nil
		}
	},
}

func registerMe(c *command.Call, done []refs.Setup) error {
	for _, study := range done {
		s := c.Session()
		if len(done) > 1 {
			s = s.ForStudy(study.Name)
			s.Use(study.Place)
		}
		if err := people.RegisterMe(s); err != nil {
			return err
		}
	}
	return nil
}

func declareNewLab(f *command.Flags, o *refs.SetupOptions) {
	f.Text(&o.Title, "title", "the working `TITLE` of a new study")
	declareVersion(f, &o.Version)
	f.Text(&o.Repository, "repository", "the `URL` where the code is published; by default the remote's")
}

type setupRow struct {
	Study  string       `json:"study"`
	Status refs.Outcome `json:"status"`
	Path   string       `json:"path"`
	Branch string       `json:"branch,omitempty"`
}

func printSetups(c *command.Call, done []refs.Setup) {
	if len(done) == 0 {
		c.Say(lab.Info, `there is no study yet; start one with git claimset setup --study NAME --title "What it is about"`)
	}
	rows := make([]setupRow, len(done))
	for i, s := range done {
		rows[i] = setupRow{Study: s.Name, Status: s.Outcome, Path: app.ShortPath(filepath.Dir(s.Dir))}
		if s.Study != nil {
			rows[i].Branch = s.Study.Branch()
		}
	}
	c.Print(rows, func() {
		for _, row := range rows {
			where := "a plain folder"
			if row.Branch != "" {
				where = "branch " + row.Branch
			}
			c.Linef("%s: %s at %s (%s)", row.Study, row.Status, row.Path, where)
		}
	})
}

func declareVersion(f *command.Flags, version *string) {
	command.Choice(f, version, "spec-version", event.StartingVersions(), "the version of the specification that a new study follows; by default "+event.DefaultVersion.String())
}
