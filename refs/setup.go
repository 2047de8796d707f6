package refs

import (
	"cmp"
	"path/filepath"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/setup"
	"claimset/refs/internal/study"
)

type (
	// SetupOptions describe the study that is to be created or attached.
	SetupOptions = setup.SetupOptions
	// An Outcome says what setup did.
	Outcome = study.Outcome
)

// The outcomes, in the words that setup prints.
const (
	Created         = study.Created
	Attached        = study.Attached
	AttachedAlready = study.AttachedAlready
	Adopted         = study.Adopted
)

// Adopt moves the study that w names from the code branch to a branch of its own.
// It calls by with the lab and its record to learn who records the move.
func Adopt(w Where, o SetupOptions, by func(*Place, *record.Record) (event.ID, error)) (Setup, error) {
	code, err := checkout.Open(w.Dir)
	switch {
	case err != nil:
		return Setup{}, err
	case code == nil || code.Top == "":
		return Setup{}, rules.Refuse(rules.Layout, "a study is adopted in a git checkout of its code, and this is none")
	case w.Study == "":
		return Setup{}, rules.Refuse(rules.Layout, "name the study to adopt").Try("git claimset setup --study NAME --adopt")
	case layout.CheckName(w.Study) != nil:
		return Setup{}, layout.CheckName(w.Study)
	case !git.SameFile(code.Top, code.Main().Top):
		return Setup{}, rules.Refuse(rules.Layout, "a study is adopted in the repository's first checkout, where its branch is then checked out")
	}
	s := study.New(code, w.Study, filepath.Join(w.home(code), w.Study), w.Tell)
	if !o.Desk && !o.DryRun {
		checkout.TryFetchStudies(code, o.Remote, w.Tell)
	}
	old, err := w.folder(code, s.Lab.Dir)
	if err != nil {
		return Setup{}, err
	}
	outcome, err := setup.Adopt(s, old.Lab, o, func(r *record.Record) (event.ID, error) { return by(old, r) })
	return Setup{placeOf(s), outcome}, err
}

// A Setup is the result of setting up one study.
type Setup struct {
	*Place
	Outcome Outcome
}

// SetUp makes or attaches the study that w names, or attaches all of the
// remote's if it names none.
func SetUp(w Where, o SetupOptions) ([]Setup, error) {
	code, err := checkout.Open(w.Dir)
	switch {
	case err != nil:
		return nil, err
	case w.Study == "" && (o.Title != "" || o.Version != "" || o.Desk || code == nil):
		return nil, rules.Refuse(rules.Layout, "a new study needs a name: %s", event.NameRule).Try(`git claimset setup --study NAME --title "What it is about"`)
	case w.Study != "" && layout.CheckName(w.Study) != nil:
		return nil, layout.CheckName(w.Study)
	case code == nil:
		dir := filepath.Join(w.home(nil), w.Study, LabDir)
		if lab.Exists(dir) {
			p, err := w.folder(nil, dir)
			return []Setup{{p, AttachedAlready}}, err
		}
		p, err := Begin(w, dir, o)
		return []Setup{{p, Created}}, err
	case o.Remote != "" && code.RemoteURL(o.Remote) == "":
		return nil, setup.NoRemoteError(o.Remote)
	}
	if !o.Desk && !o.DryRun {
		checkout.TryFetchStudies(code, o.Remote, w.Tell)
	}
	names := []string{w.Study}
	if w.Study == "" {
		if names, err = w.names(code); err != nil {
			return nil, err
		}
		names = w.withRecords(code, names, func(name string) {
			w.warn("passed over: " + study.NoRecordError(name).Message + "; " + study.NoRecordError(name).Hint)
		})
	}
	var done []Setup
	for _, name := range names {
		s := study.New(code, name, filepath.Join(w.home(code), name), w.Tell)
		outcome, err := setup.Study(s, o)
		if err != nil {
			return done, err
		}
		done = append(done, Setup{placeOf(s), outcome})
	}
	if len(done) == 0 || o.DryRun {
		return done, nil
	}
	changed, err := checkout.IgnoreStudies(code)
	if len(changed) > 0 {
		done[0].Say(lab.Info, "commit this before you plan, or the code counts as changed: git add %[1]s && git commit -m 'Ignore the studies' %[1]s", event.ShellWords(changed...))
	}
	return done, err
}

// Begin creates a lab that is a plain folder.
func Begin(w Where, dir string, o SetupOptions) (*Place, error) {
	code, err := checkout.Open(w.Dir)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	p, err := w.folder(code, dir)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(p.Name, w.Study)
	if err := setup.CheckOptions(o, name); err != nil {
		return nil, err
	}
	p.DryRun = o.DryRun
	_, err = p.Write(func(tx *lab.Tx) error { return tx.Begin(setup.InitEvent(o, name)) })
	return p, err
}
