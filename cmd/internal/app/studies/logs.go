package studies

import (
	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
)

// StartLog gives the session's actor a log of its own (§3.5), and returns its name.
func StartLog(s *app.Session) (name string, err error) {
	_, err = s.WriteOnLatest(func(tx *lab.Tx, d lab.Draft) (err error) {
		name, err = tx.Start(d.By)
		tx.Subject = "claimset lab: start the log of " + name
		return err
	})
	return name, err
}

// Merge takes the named logs, or else all that are open, into the main log. It
// returns the merge event.
func Merge(s *app.Session, logs []string) (*event.Event, error) {
	change, err := s.WriteOnLatest(func(tx *lab.Tx, d lab.Draft) error {
		_, err := tx.Merge(d, logs)
		return err
	})
	if err != nil {
		return nil, err
	}
	s.RebuildNotes()
	return change.Events[0], nil
}
