// Package remote holds the use cases that exchange a record with its remote or
// with a timestamp authority.
package remote

import (
	"cmp"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/largefiles"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

// A SyncRequest says how far a sync may go.
type SyncRequest struct {
	// Restored also pushes the events that the remote once had and has lost.
	Restored bool
	// By writes the note that records this. By default it is the session's writer.
	By event.ID
}

// Sync fetches the study, puts this clone's unpushed events on top, and pushes.
// If it fails after it has renumbered events, it returns both the replay and the error.
func Sync(s *app.Session, r SyncRequest) (*refs.Replay, error) {
	study, err := OpenStudy(s)
	if err != nil {
		return nil, err
	}
	sync := study.Sync
	if r.Restored {
		s.By = cmp.Or(r.By, s.By)
		_, view, err := s.Load()
		if err != nil {
			return nil, err
		}
		by, err := s.Writer(view)
		if err != nil {
			return nil, err
		}
		sync = func() (*refs.Replay, error) { return study.SyncRestored(by) }
	}
	replay, err := sync()
	if replay.Received > 0 {
		s.RebuildNotes()
	}
	if err == nil {
		largefiles.Upload(s.Place(), "")
	}
	return replay, err
}

// OpenStudy opens a lab that must be on a study branch.
func OpenStudy(s *app.Session) (*refs.Study, error) {
	place, err := s.OpenForWrite()
	if err != nil {
		return nil, err
	}
	if place.Study == nil {
		return nil, rules.Refuse(rules.Anchor, "this lab is not on a study branch, so there is nothing to sync")
	}
	return place.Study, nil
}

// An AnchorRequest may change how the lab is anchored. Its zero value keeps things as they are.
type AnchorRequest struct {
	UseGit    bool             // use an anchor branch, unless the lab has a study branch
	Branch    lab.AnchorConfig // the settings of that branch
	Authority *string          // the URL of a timestamp authority
}

// Anchored says how the head of the log was anchored.
type Anchored struct {
	Receipt record.Receipt // empty in a dry run
	// Authority is the URL that gave a timestamp, or "" after a push.
	Authority string
}

// Anchor pushes the commits that wait, or asks a timestamp authority to sign the head of the log (§7).
func Anchor(s *app.Session, r AnchorRequest) (done Anchored, err error) {
	place, err := s.OpenForWrite()
	if err != nil {
		return done, err
	}
	if r.UseGit && place.Study == nil || r.Branch != (lab.AnchorConfig{}) {
		if err := place.UseAnchorBranch(r.Branch); err != nil {
			return done, err
		}
	}
	if r.Authority != nil {
		done.Authority = *r.Authority
	} else if !place.Keeper.Anchors() {
		if done.Authority, err = place.Authority(); err != nil {
			return done, err
		}
	}
	switch {
	case r.Authority != nil || done.Authority != "":
		done.Receipt, err = place.Timestamp(done.Authority)
	case s.DryRun && place.Keeper.Anchors():
	default:
		if done.Receipt, err = place.Anchor(); err == nil {
			place.TimestampPlans()
		}
	}
	return done, err
}
