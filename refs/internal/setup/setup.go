package setup

import (
	"cmp"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/secret"
	"claimset/refs/internal/study"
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

// InitEvent returns the first event of a new study.
func InitEvent(o SetupOptions, name string) event.Init {
	init := event.Init{LabSpecVersion: cmp.Or(o.Version, event.DefaultVersion.String()), WorkingTitle: o.Title, Study: name}
	if o.Repository != "" {
		init.Repository = new(secret.StripURLs(o.Repository))
	}
	return init
}

// CheckOptions validates the study's first event, before anything is created that
// would have to be undone.
func CheckOptions(o SetupOptions, name string) error {
	if event.Blank(o.Title) {
		return rules.Refuse(rules.Schema, "a new study needs a working title").Try(`add --title "What it is about"`)
	}
	logs, _ := lab.Texts{}.Logs()
	return lab.NewTx(logs, nil, rules.Env{Writing: true}).Begin(InitEvent(o, name))
}

// Study creates the study, or attaches and repairs it if its branch exists.
func Study(s *study.Study, o SetupOptions) (study.Outcome, error) {
	tip, remote, err := s.FindFetched()
	if err != nil {
		return "", err
	}
	if tip == "" || !s.HasRecord(tip) {
		return study.Created, create(s, tip, o)
	}
	if o.DryRun {
		if !s.Locate() || !lab.Exists(s.Lab.Dir) {
			return study.Attached, nil
		}
		return study.AttachedAlready, checkDesk(s, o)
	}
	outcome, err := s.Attach()
	if err != nil {
		return "", err
	}
	if outcome == study.AttachedAlready { // a file may still have been deleted
		if err := s.Lab.Exclusive(func() error { return repair(s) }); err != nil {
			return "", err
		}
	}
	s.CatchUp()
	if err := checkDesk(s, o); err != nil {
		return "", err
	}
	if o.Remote != "" && o.Remote != remote {
		return outcome, anchorAt(s, o.Remote)
	}
	return outcome, nil
}

func checkDesk(s *study.Study, o SetupOptions) error {
	if o.Desk && s.Anchors() {
		return rules.Refuse(rules.Anchor, "the study %s is anchored, and cannot go back to desk mode", s.Name).Try("offline, commits simply wait for the next push")
	}
	return nil
}

func repair(s *study.Study) error {
	if err := s.Resume(); err != nil {
		return err
	}
	tip, err := s.Tip()
	if err != nil {
		return err
	}
	return s.CheckOut(tip)
}

// anchorAt takes the study out of desk mode, or points this clone at another remote.
func anchorAt(s *study.Study, remote string) error {
	if err := s.Track(remote); err != nil {
		return err
	}
	_, err := s.Lab.Write(func(tx *lab.Tx) error {
		if !s.Anchors() {
			tx.Subject = "claimset: anchor the study branch"
			tx.Configure(branchConfig(s, remote))
		}
		return nil
	})
	return err
}
