package app

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

// Concerns returns the concerns about r, a view of the open lab's logs.
func (s *Session) Concerns(logs *record.Logs, r *record.Record) *report.Concerns {
	return report.FindConcerns(s.place.ConcernInput(logs, r))
}

// warnOfConcerns tells the writer of a change about the concerns that it raises.
func (s *Session) warnOfConcerns(tx *lab.Tx, by event.ID) {
	s.Warn(report.WarningsAfterWrite(tx.Events, func() report.ConcernInput { return s.place.ConcernInput(tx.Logs, tx.ViewOf(by)) })...)
}

// WarningsBeforeRun returns the serious concerns that a confirmatory run would raise.
// View is what the run's writer sees of logs.
func (s *Session) WarningsBeforeRun(logs *record.Logs, view *record.Record, by event.ID, draft *event.Run) []string {
	return report.WarningsBeforeRun(s.place.ConcernInput(logs, view), by, draft)
}
