package runner

import (
	"time"

	"claimset/git-claimset/lab"
)

// Cell returns a session for one cell of a sweep, with dir as its run folder.
// Cells may execute commands at the same time. A cell in the foreground reads the
// run's standard input, and its output is part of the run's; any other cell's is
// only saved in dir. The caller must Close it.
func (s *Session) Cell(dir string, foreground bool) (*Session, error) {
	r := *s.runner
	r.Stdout, r.Stderr = s.Stdout, s.Stderr
	if !foreground {
		r.Stdin, r.Stdout, r.Stderr = nil, nil, nil
	}
	cell := r.newSession(dir, s.grace)
	cell.Variables, cell.intent, cell.amending = s.Variables, s.intent, s.amending
	// The cell gets every later signal itself.
	if sig := s.stopSignal(); sig != nil {
		cell.received(sig)
	}
	if err := cell.open(nil); err != nil {
		cell.Close()
		return nil, err
	}
	return cell, nil
}

// Detached returns a session for a cell that runs in a process of its own, away
// from the lab, as on a cluster's node. The caller must Close it, and cannot Amend it.
func Detached(dir string, env []string, grace time.Duration, tell func(lab.Notice)) (*Session, error) {
	s := (&Runner{Lab: &lab.Lab{Tell: tell}, Env: env}).newSession(dir, grace)
	if err := s.open(nil); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}
