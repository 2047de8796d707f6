package app

import (
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

// GivenFlags returns the flags with which the user named the lab and the actor. A
// command that is suggested to them needs the same ones.
func (s *Session) GivenFlags() (where, as []string) {
	switch {
	case s.Lab != "":
		where = []string{"--lab", s.Lab}
	case s.Study != "":
		where = []string{"--study", s.Study}
	}
	if s.By != "" {
		as = []string{"--by", string(s.By)}
	}
	return where, as
}

// Situation returns what the next steps in r, a view of logs, are worked out from. It
// names an actor only if the session's lab is open.
func (s *Session) Situation(logs *record.Logs, r *record.Record) report.Situation {
	situation := report.Situation{Logs: logs, Record: r, InHarness: Harness() != ""}
	situation.Where, situation.As = s.GivenFlags()
	if s.place != nil {
		situation.Actor = s.Actor(r)
	}
	return situation
}
