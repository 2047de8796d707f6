package refs

import (
	"cmp"
	"errors"
	"path/filepath"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/secret"
	"claimset/refs/git"
)

// SetupOptions describe the study that is to be made or attached.
type SetupOptions struct {
	Title      string
	Repository string // where the code is published; by default the remote's address
	Remote     string // if it was named
	Version    string // of the specification, if not the default
	Desk       bool
	// DryRun makes the checks, against the remote as it was last fetched, and changes nothing.
	DryRun bool
}

// A Setup is a study that has been set up.
type Setup struct {
	*Place
	Outcome Outcome
}

// SetUp makes or attaches the study that w names, or attaches all of the
// remote's if it names none.
func SetUp(w Where, o SetupOptions) ([]Setup, error) {
	code, err := OpenCheckout(w.Dir)
	switch {
	case err != nil:
		return nil, err
	case w.Study == "" && (o.Title != "" || o.Version != "" || o.Desk || code == nil):
		return nil, rules.Refuse(rules.Layout, "a new study needs a name: %s", event.NameRule).Try(`git claimset setup --study NAME --title "What it is about"`)
	case w.Study != "" && checkName(w.Study) != nil:
		return nil, checkName(w.Study)
	case code == nil:
		dir := filepath.Join(w.home(nil), w.Study, LabDir)
		if lab.Exists(dir) {
			p, err := w.folder(nil, dir)
			return []Setup{{p, AttachedAlready}}, err
		}
		p, err := Begin(w, dir, o)
		return []Setup{{p, Created}}, err
	case o.Remote != "" && code.RemoteURL(o.Remote) == "":
		return nil, errNoRemote(o.Remote)
	}
	if !o.Desk && !o.DryRun {
		w.fetchStudies(code, o.Remote)
	}
	names := []string{w.Study}
	if w.Study == "" {
		if names, err = w.names(code); err != nil {
			return nil, err
		}
		names = w.begun(code, names, func(name string) {
			w.warn("passed over: " + errNoRecord(name).Message + "; " + errNoRecord(name).Hint)
		})
	}
	var done []Setup
	for _, name := range names {
		s := newStudy(code, name, filepath.Join(w.home(code), name), w.Tell)
		outcome, err := s.setUp(o)
		if err != nil {
			return done, err
		}
		done = append(done, Setup{s.place(), outcome})
	}
	if len(done) == 0 || o.DryRun {
		return done, nil
	}
	changed, err := code.ignoreStudies()
	if len(changed) > 0 {
		done[0].Say(lab.Info, "commit this before you plan, or the code counts as changed: git add %[1]s && git commit -m 'Ignore the studies' %[1]s", event.ShellWords(changed...))
	}
	return done, err
}

// fetchStudies only warns of a failure, since a study can be set up offline.
func (w Where) fetchStudies(code *Checkout, remote string) {
	if err := code.fetchStudies(remote); err != nil && !errors.Is(err, git.ErrMissing) {
		w.warn("the remote's studies could not be fetched: " + err.Error())
	}
}

// Begin starts a lab that is a plain folder.
func Begin(w Where, dir string, o SetupOptions) (*Place, error) {
	code, err := OpenCheckout(w.Dir)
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
	if err := o.check(name); err != nil {
		return nil, err
	}
	p.DryRun = o.DryRun
	_, err = p.Write(func(tx *lab.Tx) error { return tx.Begin(o.init(name)) })
	return p, err
}

func (o SetupOptions) init(study string) event.Init {
	init := event.Init{LabSpecVersion: cmp.Or(o.Version, event.DefaultVersion.String()), WorkingTitle: o.Title, Study: study}
	if o.Repository != "" {
		init.Repository = new(secret.StripURLs(o.Repository))
	}
	return init
}

// check tries the first event, before anything is made that would have to be undone.
func (o SetupOptions) check(study string) error {
	if event.Blank(o.Title) {
		return rules.Refuse(rules.Schema, "a new study needs a working title").Try(`add --title "What it is about"`)
	}
	logs, _ := lab.Texts{}.Logs()
	return lab.NewTx(logs, nil, rules.Env{Writing: true}).Begin(o.init(study))
}

func (s *Study) setUp(o SetupOptions) (Outcome, error) {
	tip, remote, err := s.findFetched()
	if err != nil {
		return "", err
	}
	if tip == "" || !s.begun(tip) {
		return Created, s.create(tip, o)
	}
	if o.DryRun {
		if !s.locate() || !lab.Exists(s.lab.Dir) {
			return Attached, nil
		}
		return AttachedAlready, s.checkDesk(o)
	}
	outcome, err := s.attach()
	if err != nil {
		return "", err
	}
	if outcome == AttachedAlready { // a file may still have been deleted
		if err := s.lab.Exclusive(s.repair); err != nil {
			return "", err
		}
	}
	s.catchUp()
	if err := s.checkDesk(o); err != nil {
		return "", err
	}
	if o.Remote != "" && o.Remote != remote {
		return outcome, s.anchorAt(o.Remote)
	}
	return outcome, nil
}

func (s *Study) checkDesk(o SetupOptions) error {
	if o.Desk && s.Anchors() {
		return rules.Refuse(rules.Anchor, "the study %s is anchored, and cannot go back to desk mode", s.Name).Try("offline, commits simply wait for the next push")
	}
	return nil
}

func (s *Study) repair() error {
	if err := s.Resume(); err != nil {
		return err
	}
	tip, err := s.Tip()
	if err != nil {
		return err
	}
	return s.checkOut(tip)
}

// anchorAt takes the study out of desk mode, or points this clone at another remote.
func (s *Study) anchorAt(remote string) error {
	if err := s.track(remote); err != nil {
		return err
	}
	_, err := s.lab.Write(func(tx *lab.Tx) error {
		if !s.Anchors() {
			tx.Subject = "claimset: anchor the study branch"
			tx.Configure(s.config(remote))
		}
		return nil
	})
	return err
}

// An Outcome says what setting a study up came to.
type Outcome string

// The outcomes, in the words that setup prints.
const (
	Created         Outcome = "created"
	Attached        Outcome = "attached"
	AttachedAlready Outcome = "attached already"
	Adopted         Outcome = "adopted"
)
