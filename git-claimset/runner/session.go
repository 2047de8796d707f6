package runner

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/results"
)

// The files that hold what a run printed.
const (
	StdoutFile = "stdout.txt"
	StderrFile = "stderr.txt"
)

// A Session is a run in progress, as Job.Work sees it.
type Session struct {
	// Dir is the absolute path of the folder whose files become the outputs.
	Dir string
	// Stdout and Stderr save and display what is written to them. They never fail.
	Stdout, Stderr io.Writer
	// WorkDir is the absolute path of a folder for the work's own state. It is not
	// created, and is deleted once the run is recorded.
	WorkDir string
	// Variables name the run's inputs in the command's environment, as NAME=VALUE.
	Variables []string

	runner    *Runner
	intent    *intent
	amending  *sync.Mutex // shared with the session's cells
	inspector inspector
	grace     time.Duration
	paused    bool
	env       []string
	captures  []*capture
	signals   chan os.Signal

	stopping sync.Mutex
	stopped  os.Signal // the first signal that asked the run to end
}

// An Ending says how work ended.
type Ending struct {
	Status event.ExitStatus
	// Code is minus the number of a fatal signal, and nil if nothing started.
	Code *int
}

// Exited returns the ending of work that exits with code.
func Exited(code int) Ending {
	if code == 0 {
		return Ending{event.Success, &code}
	}
	return Ending{event.Failed, &code}
}

// Fail returns the ending of work that failed with err, and prints err.
func (s *Session) Fail(err error) Ending {
	_, _ = fmt.Fprintln(s.Stderr, err)
	return Exited(1)
}

// Say sends the user a notice that is not part of the run's output.
func (s *Session) Say(level lab.Level, format string, args ...any) {
	s.runner.Lab.Say(level, format, args...)
}

// Pause leaves a resumable run unrecorded when its work returns.
func (s *Session) Pause() { s.paused = true }

// Paused reports whether the run will be left unrecorded, to be resumed later.
func (s *Session) Paused() bool { return s.intent.Resumable && (s.paused || s.Stopped()) }

// Amend changes what will be recorded of the run, and saves that at once so that
// it survives a kill. It may be called from any goroutine.
func (s *Session) Amend(change func(run *event.Run, facts *event.RunFacts)) {
	s.amending.Lock()
	defer s.amending.Unlock()
	s.intent.amend(change)
	if err := s.intent.advance(started); err != nil {
		s.runner.Lab.Say(lab.Warning, "the state of the run could not be saved: %v", err)
	}
}

// ResultsPath returns the file in which the work reports its results.
func (s *Session) ResultsPath() string { return filepath.Join(s.Dir, results.FileName) }

func (r *Runner) newSession(dir string, grace time.Duration) *Session {
	s := &Session{Dir: dir, runner: r, amending: new(sync.Mutex), grace: cmp.Or(grace, defaultGrace), signals: make(chan os.Signal, 8)}
	for _, sig := range slices.Concat(stopSignals, passedSignals) {
		if sig != syscall.SIGHUP || !signal.Ignored(sig) { // as under nohup
			signal.Notify(s.signals, sig)
		}
	}
	// From here on, writing to a closed pipe is an error and no longer fatal.
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	return s
}

var brokenPipes = make(chan os.Signal, 1)

func (s *Session) stopListening() { signal.Stop(s.signals) }

// Stopped reports whether a signal has asked the run to end.
func (s *Session) Stopped() bool { return s.stopSignal() != nil }

// stopSignal returns the first signal that asked the run to end, or nil.
func (s *Session) stopSignal() os.Signal {
	s.stopping.Lock()
	defer s.stopping.Unlock()
	for len(s.signals) > 0 {
		s.received(<-s.signals)
	}
	return s.stopped
}

func (s *Session) received(sig os.Signal) {
	if s.stopped == nil && slices.Contains(stopSignals, sig) {
		s.stopped = sig
	}
}

// status returns the run's exit status. A stop signal overrides the command's own:
// a command that cleans up and exits with 0 was still interrupted.
func (s *Session) status(end Ending) event.ExitStatus {
	switch {
	case !s.Stopped():
		return end.Status
	case s.stopped == os.Interrupt:
		return event.Cancelled
	}
	return event.Crashed
}

func (s *Session) open(inputs []Input) (err error) {
	if s.Dir, err = filepath.Abs(s.Dir); err != nil {
		return err
	}
	if err := os.MkdirAll(s.Dir, 0o777); err != nil {
		return err
	}
	for _, input := range inputs {
		file := filepath.Join(s.Dir, input.Name)
		if err := fsutil.Replace(file, input.Data); err != nil {
			return err
		}
		if input.Variable != "" {
			s.Variables = append(s.Variables, input.Variable+"="+file)
		}
	}
	s.env = slices.Concat(s.runner.Env, Environment(s.Dir), s.Variables)
	if s.Stdout, err = s.capture(StdoutFile, s.runner.Stdout); err == nil {
		s.Stderr, err = s.capture(StderrFile, s.runner.Stderr)
	}
	return err
}

// Close ends a session that Cell or Detached returned.
func (s *Session) Close() {
	s.closeOutput()
	s.stopListening()
}

// ResultsVariable tells a command where to write its results.
const ResultsVariable = "CLAIMSET_RESULTS"

// Environment returns the variables that give a command dir as its run folder.
func Environment(dir string) []string {
	return []string{"CLAIMSET_RUN_DIR=" + dir, ResultsVariable + "=" + filepath.Join(dir, results.FileName)}
}
