package app

import (
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/notes"
	"claimset/refs"
)

// AttachNotes updates the git notes of the commits that runs used. The record is
// already written, so a failure is only a notice.
func (s *Session) AttachNotes(runs ...*event.Event) {
	if !s.DryRun {
		s.sayIfNotesFailed(notes.Attach(s.place, notes.Commits(runs...)...))
	}
}

// refreshNotes updates the notes of the deciding runs after a change that can raise or
// lift a concern about them.
func (s *Session) refreshNotes(tx *lab.Tx) {
	if !slices.ContainsFunc(tx.Events, func(e *event.Event) bool {
		status := event.As[event.Status](e)
		return e.Supersedes != "" || e.Type == event.TypeCheck || e.Type == event.TypeApproval || status != nil && status.Plan == ""
	}) {
		return
	}
	var runs []*event.Event
	for _, t := range tx.Main().Tests() {
		runs = append(runs, t.Runs...)
	}
	s.AttachNotes(runs...)
}

// RebuildNotes updates all git notes, after a change that may have given any run a new ID.
func (s *Session) RebuildNotes() {
	if !s.DryRun && s.place.Study != nil {
		_, err := notes.Rebuild(refs.Where{Dir: ".", Tell: s.Tell})
		s.sayIfNotesFailed(err)
	}
}

func (s *Session) sayIfNotesFailed(err error) {
	if err != nil {
		s.Say(lab.Info, "the git notes were not updated; git claimset notes rebuilds them (%v)", err)
	}
}
