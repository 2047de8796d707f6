package runner

import (
	"io"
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

// Unshown returns writers that add to the run's saved output without displaying it.
func (s *Session) Unshown() (stdout, stderr io.Writer) {
	return unshown{s.captures[0]}, unshown{s.captures[1]}
}

type unshown struct{ *capture }

func (u unshown) Write(p []byte) (int, error) {
	u.save(p)
	return len(p), nil
}

// ClearOutput empties the run's saved output, so that work that is resumed can
// write it again from its cells.
func (s *Session) ClearOutput() error {
	for _, c := range s.captures {
		if err := c.file.Truncate(0); err != nil {
			return err
		}
	}
	return nil
}

// Say sends the user a notice that is not part of the run's output.
func (s *Session) Say(level lab.Level, format string, args ...any) {
	s.runner.Lab.Say(level, format, args...)
}

// Pause leaves a resumable run unrecorded when its work returns.
func (s *Session) Pause() { s.paused = true }

// Paused reports whether the run will be left unrecorded, to be resumed later.
func (s *Session) Paused() bool { return s.intent.Resumable && (s.paused || s.Stopped()) }
