package studies

import (
	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs"
)

// Move moves a lab that has no study branch, and records where it went (§3.4).
// The session's study is the name that the lab is to have.
func Move(s *app.Session, o refs.MoveOptions) (*lab.Change, error) {
	o.Study, o.By = s.Study, s.Writer
	if where := s.Where().ToMove(); where.Lab != "" || where.Study == "" {
		s.Lab, s.Study = where.Lab, ""
	}
	place, err := s.OpenForWrite()
	if err != nil {
		return nil, err
	}
	change, err := place.Move(o)
	if err != nil {
		return nil, err
	}
	for _, e := range change.Events {
		switch move := event.As[event.Relocation](e); {
		case s.DryRun:
			s.Say(lab.Info, "dry run: the lab would move from %s to %s", move.From, move.To)
		case place.Code != nil && record.Under(move.To, refs.Folder):
			s.Say(lab.Info, "the lab is at %s; give it its branch next: git claimset setup --study %s --adopt", move.To, move.Study)
		default:
			s.Say(lab.Info, "the lab is at %s", move.To)
		}
	}
	return change, nil
}
