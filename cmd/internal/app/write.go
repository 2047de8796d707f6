package app

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
)

// A Build appends the events of one change. Its draft names the writer and the
// event that is corrected. It is called again if another clone writes first.
type Build func(tx *lab.Tx, d lab.Draft) error

// Write makes one change to the lab.
func (s *Session) Write(build Build) (*lab.Change, error) {
	place, err := s.OpenForWrite()
	if err != nil {
		return nil, err
	}
	var last *lab.Tx
	var by event.ID
	change, err := place.Write(func(tx *lab.Tx) (err error) {
		last, tx.Env.Harness = tx, Harness()
		if by, err = s.Writer(tx.Main()); err != nil {
			return err
		}
		return build(tx, lab.Draft{By: by, Supersedes: s.Supersedes})
	})
	if err != nil {
		return change, err
	}
	s.warnOfConcerns(last, by)
	s.refreshNotes(last)
	if s.DryRun {
		s.Say(lab.Info, "dry run: nothing was written")
	}
	return change, nil
}

// WriteOnLatest fetches before it writes. It is for changes that the rules would
// accept even if another clone had already made them.
func (s *Session) WriteOnLatest(build Build) (*lab.Change, error) {
	if _, err := s.OpenForWrite(); err != nil {
		return nil, err
	}
	s.Fetch()
	return s.Write(build)
}

// Fetch takes in what other clones have pushed to the open lab, and reports
// whether there was anything. A dry run does not fetch.
func (s *Session) Fetch() bool { return !s.DryRun && s.place.Keeper.Refresh() }

// Append writes one event.
func (s *Session) Append(body event.Body) (*lab.Change, error) {
	return s.Write(func(tx *lab.Tx, d lab.Draft) error { return AppendAll(tx, d, body) })
}

// AppendAll appends an event for each body, all with the draft's header.
func AppendAll[B event.Body](tx *lab.Tx, d lab.Draft, bodies ...B) error {
	for _, d.Body = range bodies {
		markHarness(tx, d)
		if _, err := tx.Append(d); err != nil {
			return err
		}
	}
	return nil
}

// Last returns the event that a change was made for. Any before it, such as the
// declaration of an extension, were added for its sake.
func Last(change *lab.Change) *event.Event { return change.Events[len(change.Events)-1] }

// markHarness records, in an event that speaks for a person, that it was written in
// their name from inside a coding agent's harness.
func markHarness(tx *lab.Tx, d lab.Draft) {
	if tx.Env.Harness == "" || tx.Main().ActorKind(d.By) != event.Human {
		return
	}
	switch b := d.Body.(type) {
	case *event.Approval:
		record.MarkHarness(&b.Quoted, tx.Env.Harness)
	case *event.Check:
		record.MarkHarness(&b.Quoted, tx.Env.Harness)
	case *event.Decision:
		if b.Void != nil {
			record.MarkHarness(&b.Quoted, tx.Env.Harness)
		}
	}
}
