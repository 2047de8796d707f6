// Package app is the application layer. It holds what all use cases share: finding
// and opening the lab, choosing the writer, and making a change. The use cases
// themselves are in the packages below it, grouped by topic.
//
// Nothing here prints. A use case returns its result, and sends notices to
// Session.Tell for the front to show.
package app

import (
	"cmp"
	"fmt"
	"os"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/runner"
	"claimset/refs"
)

// A Session is one user's work on one lab. It opens the lab on first use, and is
// not safe for concurrent use; the records that it loads are.
type Session struct {
	// Lab and Study name the lab. Either overrides $CLAIMSET_LAB and $CLAIMSET_STUDY.
	Lab, Study string
	// By is the actor that the user named, if any.
	By event.ID
	// Supersedes is the event that the session's write corrects, if any.
	Supersedes event.ID

	// ReadOnly makes Open behave as OpenForCheck.
	ReadOnly bool
	// WillWrite says that the user asked for events to be written.
	WillWrite            bool
	DryRun, AllowSecrets bool

	// Version is the version of this tool, which runs and exports record.
	Version string
	// Tell receives the notices. It may be nil.
	Tell func(lab.Notice)

	place     *refs.Place
	writable  bool
	collected []*runner.Outcome
	warned    bool       // about writing as a person inside a harness
	labelled  []event.ID // the IDs that the user gave as revision labels
}

// Say sends a notice to the user.
func (s *Session) Say(level lab.Level, format string, args ...any) {
	if s.Tell != nil {
		s.Tell(lab.Notice{Level: level, Text: fmt.Sprintf(format, args...)})
	}
}

// Warn sends each text as a warning.
func (s *Session) Warn(warnings ...string) {
	for _, warning := range warnings {
		s.Say(lab.Warning, "%s", warning)
	}
}

// Where says which lab the session means.
func (s *Session) Where() refs.Where {
	where := refs.Where{Dir: ".", Lab: s.Lab, Study: s.Study, Tell: s.Tell, DryRun: s.DryRun}
	if cmp.Or(s.Lab, s.Study) == "" {
		where.Lab, where.Study = os.Getenv("CLAIMSET_LAB"), os.Getenv("CLAIMSET_STUDY")
	}
	return where
}

// ForStudy returns a session like s for another study of the repository.
func (s *Session) ForStudy(name string) *Session {
	other := *s
	other.Lab, other.Study, other.place, other.writable = "", name, nil, false
	return &other
}

// Open returns the session's lab, opening it if need be.
func (s *Session) Open() (*refs.Place, error) {
	if s.ReadOnly {
		return s.OpenForCheck()
	}
	return s.OpenForWrite()
}

// OpenForWrite opens the lab, and first completes whatever an interrupted
// command left unfinished. That can commit and push.
func (s *Session) OpenForWrite() (*refs.Place, error) {
	if s.writable {
		return s.place, nil
	}
	place, err := refs.Find(s.Where())
	if err != nil {
		return nil, err
	}
	place.DryRun, place.AllowSecrets = s.DryRun, s.AllowSecrets
	s.Use(place)
	runner.Recover(place.Lab)
	s.collectSubmitted()
	return place, nil
}

// OpenReadOnly opens the lab as it is on disk. It writes nothing and does not
// use the network.
func (s *Session) OpenReadOnly() (*refs.Place, error) { return s.openWith(refs.FindReadOnly) }

// OpenForCheck is like OpenReadOnly, but first checks the study out or
// fast-forwards it, as a fresh clone needs. It never commits or pushes.
func (s *Session) OpenForCheck() (*refs.Place, error) { return s.openWith(refs.FindAttached) }

func (s *Session) openWith(find func(refs.Where) (*refs.Place, error)) (_ *refs.Place, err error) {
	if s.place == nil {
		s.place, err = find(s.Where())
	}
	return s.place, err
}

// Use makes a lab that was just created or attached the session's lab.
func (s *Session) Use(place *refs.Place) { s.place, s.writable = place, true }

// Place returns the session's lab, or nil if it has not been opened.
func (s *Session) Place() *refs.Place { return s.place }
