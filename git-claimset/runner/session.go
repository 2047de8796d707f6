package runner

import (
	"cmp"
	"errors"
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

func (s *Session) closeOutput() {
	for _, c := range s.captures {
		if err := errors.Join(c.err, c.restore(), c.file.Close()); err != nil {
			s.runner.Lab.Say(lab.Warning, "%s may be incomplete: %v", filepath.Base(c.file.Name()), err)
		}
	}
}

// A capture copies a stream to a file and to the user. If one of them fails, the
// other continues.
type capture struct {
	file *os.File
	err  error // the first from writing the file
	show io.Writer
}

func (s *Session) capture(name string, show io.Writer) (io.Writer, error) {
	file, err := os.OpenFile(filepath.Join(s.Dir, name), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	c := &capture{file: file, show: show}
	s.captures = append(s.captures, c)
	return c, nil
}

func (c *capture) Write(p []byte) (int, error) {
	c.save(p)
	if c.show != nil {
		if _, err := c.show.Write(p); err != nil {
			c.show = nil
		}
	}
	return len(p), nil
}

func (c *capture) save(p []byte) {
	if c.err == nil {
		_, c.err = c.file.Write(p)
	}
}

// restore recreates the file if the command deleted it, for example by emptying
// its output folder. A file that replaced it is renamed to NAME.own.
func (c *capture) restore() error {
	path := c.file.Name()
	own, err := c.file.Stat()
	if found, _ := os.Lstat(path); err != nil || os.SameFile(own, found) {
		return err
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), fsutil.Rename(path, path+".own")); err != nil {
		return err
	}
	return writeNew(path, func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(c.file, 0, own.Size()))
		return err
	})
}

func writeNew(path string, fill func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(fill(f), f.Close())
}

// ResultsVariable tells a command where to write its results.
const ResultsVariable = "CLAIMSET_RESULTS"

// Environment returns the variables that give a command dir as its run folder.
func Environment(dir string) []string {
	return []string{"CLAIMSET_RUN_DIR=" + dir, ResultsVariable + "=" + filepath.Join(dir, results.FileName)}
}
