// Package studies holds the use cases that start, attach and move studies, and
// that open and merge agents' logs.
package studies

import (
	"cmp"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/hooks"
	"claimset/refs"
)

// SetUp starts the study that the session names, or attaches those of the remote.
// With adopt, it moves a study from the code branch to its own (§3.4).
func SetUp(s *app.Session, o refs.SetupOptions, adopt bool) (done []refs.Setup, err error) {
	o.DryRun = s.DryRun
	if adopt {
		done = make([]refs.Setup, 1)
		done[0], err = refs.Adopt(s.Where(), o, func(old *refs.Place, r *record.Record) (event.ID, error) {
			s.Use(old) // the default writer is remembered there
			return s.Writer(r)
		})
	} else {
		done, err = refs.SetUp(s.Where(), o)
	}
	if err != nil {
		return nil, err
	}
	if len(done) == 1 {
		s.Use(done[0].Place)
	}
	return done, checkVersion(s, o.Version, done)
}

// checkVersion refuses a version of the specification that an existing study does not have.
func checkVersion(s *app.Session, asked string, done []refs.Setup) error {
	if asked == "" || len(done) == 0 || done[0].Outcome == refs.Created || s.DryRun {
		return nil
	}
	_, r, err := s.Load()
	if err == nil && r.Features.Version.String() != asked {
		return rules.Refuse(rules.Layout, "the study %s was begun under v%s, and a record keeps its version", done[0].Name, r.Features.Version).
			Try("leave out --spec-version, or start a study with another name")
	}
	return err
}

// Begin starts a lab, as a study if the session names one and else in a plain
// folder, and makes it the session's lab.
func Begin(s *app.Session, o refs.SetupOptions) error {
	o.DryRun = s.DryRun
	w := s.Where()
	if w.Study == "" || w.Lab != "" {
		place, err := refs.Begin(w, cmp.Or(w.Lab, refs.LabDir), o)
		if err == nil {
			s.Use(place)
		}
		return err
	}
	done, err := refs.SetUp(w, o)
	if err != nil {
		return err
	}
	if done[0].Outcome != refs.Created {
		return rules.Refuse(rules.Layout, "the study %s has a lab already", w.Study).Try("git claimset summary --study %s", w.Study)
	}
	s.Use(done[0].Place)
	return nil
}

// InstallHooks installs the hooks that a clone with studies lacks. A failure is
// only a warning, since the studies work without them.
func InstallHooks(s *app.Session, done []refs.Setup) {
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
		s.Say(lab.Warning, "the git hooks were not installed: %v", err)
	}
	var installed, inactive []hooks.Name
	for i, status := range after {
		if status.State != hooks.Active {
			inactive = append(inactive, status.Hook)
		} else if before[i].State != hooks.Active {
			installed = append(installed, status.Hook)
		}
	}
	if len(installed) > 0 {
		s.Say(lab.Info, "installed the git hooks %s; git claimset hooks uninstall removes them", event.Join(installed, ", "))
	}
	if len(inactive) > 0 {
		s.Say(lab.Info, "left the git hooks %s alone, as something else manages them; git claimset hooks status says what to add", event.Join(inactive, ", "))
	}
}
