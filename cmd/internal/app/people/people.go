// Package people holds the use cases about who takes part in a study, and what they approve.
package people

import (
	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
)

// Register records an actor. One who registers themselves becomes the clone's default writer.
func Register(s *app.Session, actor *event.Actor) (*lab.Change, error) {
	change, err := s.Write(func(tx *lab.Tx, d lab.Draft) error {
		// A correction comes from the usual writer; a new actor speaks for themselves.
		if d.By == "" || s.NamedActor(tx.Main()) == "" && d.Supersedes == "" {
			d.By = lab.Self
		}
		d.Body = actor
		e, err := tx.Append(d)
		if err != nil {
			return err
		}
		return app.RefusePersonOverMCP(tx.Main(), e.By) // the event may have made its writer a person
	})
	if err != nil {
		return nil, err
	}
	if e := app.Last(change); e.By == e.ID && !s.DryRun {
		s.SetDefaultWriter(e)
	}
	return change, nil
}
