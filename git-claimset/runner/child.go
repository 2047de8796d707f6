package runner

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/term"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
)

const (
	// defaultGrace is how long a command has to end once a signal asks it to.
	defaultGrace = 10 * time.Second
	// orphanWait is how long to wait for a command's subprocesses after it exits.
	orphanWait = 2 * time.Second
)

// A child is a command that has started.
type child struct {
	*exec.Cmd
	// ownGroup is set unless the command must stay in the terminal's foreground
	// process group to be able to read from it.
	ownGroup bool
	pipes    []*os.File
	copying  sync.WaitGroup
	// terminals maps those of the pipes that are pseudo-terminals to the user's terminal.
	terminals map[*os.File]*os.File
}

// Exec runs a command as part of the session, with further environment
// variables given as NAME=VALUE. Once the session is stopped it starts nothing.
func (s *Session) Exec(command []string, env ...string) Ending {
	if s.Stopped() {
		return Ending{Status: event.Crashed}
	}
	// The system ties a child's life to the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	c, err := s.start(command, env)
	if err != nil {
		_, _ = fmt.Fprintf(s.Stderr, "claimset: the command could not be started: %v\n", err)
		for _, v := range rules.Violations(Startable(command[0])) {
			s.runner.Lab.Say(lab.Info, "hint: %s", v.Hint)
		}
		return Ending{Status: event.Crashed}
	}
	defer c.followResizes()()
	if outlived := s.supervise(c); outlived {
		s.runner.Lab.Say(lab.Warning, "processes that the command started have outlived it; what they write from now on is not recorded")
	}
	return ending(c.ProcessState)
}

func (s *Session) start(command, env []string) (*child, error) {
	stdin, isFile := s.runner.Stdin.(*os.File)
	c := &child{Cmd: exec.Command(command[0], command[1:]...), ownGroup: !isFile || !term.IsTerminal(int(stdin.Fd()))}
	c.terminals = map[*os.File]*os.File{}
	if errors.Is(c.Err, exec.ErrDot) {
		c.Err = nil // the user's PATH is theirs to choose
	}
	c.Env, c.Stdin, c.SysProcAttr, c.WaitDelay = slices.Concat(s.env, env), s.runner.Stdin, attributes(c.ownGroup), orphanWait
	stdout, err := c.pipeTo(s.Stdout, terminalBehind(s.runner.Stdout))
	if err != nil {
		return nil, err
	}
	stderr, err := c.pipeTo(s.Stderr, terminalBehind(s.runner.Stderr))
	if err == nil {
		c.Stdout, c.Stderr = stdout, stderr
		err = c.Start()
	}
	_, _ = stdout.Close(), stderr.Close() // the child has its own copies
	return c, err
}

// pipeTo returns a pipe that is copied to w until it is closed or stopReading is
// called.
func (c *child) pipeTo(w io.Writer, terminal *os.File) (*os.File, error) {
	out, in, err := c.openPipe(terminal)
	if err != nil {
		return nil, err
	}
	c.pipes = append(c.pipes, out)
	c.copying.Go(func() {
		defer out.Close()
		if _, err := io.Copy(w, out); errors.Is(err, os.ErrDeadlineExceeded) {
			// If our own output is read slowly, the pipe may still hold data.
			_ = out.SetReadDeadline(time.Now().Add(100 * time.Millisecond))
			rest, _ := io.ReadAll(io.LimitReader(out, 1<<20)) // until that deadline
			_, _ = w.Write(rest)                              // a capture never fails
		}
	})
	return in, nil
}

// openPipe returns a pseudo-terminal if the output is shown on a terminal and the
// system has one to spare, and otherwise an ordinary pipe.
func (c *child) openPipe(terminal *os.File) (out, in *os.File, err error) {
	if terminal != nil {
		if out, in, err = openTerminal(terminal); err == nil {
			c.terminals[out] = terminal
			return out, in, nil
		}
	}
	return os.Pipe()
}

// terminalBehind returns the terminal on which what is written to w is shown, or nil.
func terminalBehind(w io.Writer) *os.File {
	switch w := w.(type) {
	case *capture: // a cell shows its output through its run
		return terminalBehind(w.show)
	case *os.File:
		if term.IsTerminal(int(w.Fd())) {
			return w
		}
	}
	return nil
}

// supervise forwards signals until the command has exited, and its subprocesses
// have exited or timed out. It reports whether any of them is still running.
func (s *Session) supervise(c *child) (outlived bool) {
	exited := inBackground(func() { _ = c.Wait() }) // the outcome is in ProcessState
	drained := inBackground(c.copying.Wait)
	var kill, giveUp, poll <-chan time.Time
	for waiting := true; waiting; {
		select {
		case sig := <-s.signals:
			if sig == s.stopped {
				continue // a duplicate: git forwards the signal that both of us got
			}
			// A terminal sends Ctrl-C to its whole foreground group itself.
			if c.ownGroup || sig != os.Interrupt {
				c.signal(sig)
			}
			if s.received(sig); s.stopped == sig {
				kill = time.After(s.grace)
			}
		case <-kill:
			s.runner.Lab.Say(lab.Warning, "the command did not end within %v of the signal, and is killed", s.grace)
			c.signal(os.Kill)
			kill = nil
		case <-exited:
			exited = nil
		case <-drained:
			drained = nil
		case <-poll:
		case <-giveUp:
			waiting = false
		}
		if exited != nil {
			continue
		}
		if drained == nil && !c.groupAlive() {
			return false
		}
		// After a signal, workers that still hold the pipes get the full time to save their work.
		if giveUp == nil && (kill == nil || drained == nil) {
			giveUp = time.After(orphanWait)
		}
		poll = time.After(20 * time.Millisecond)
	}
	if s.stopped != nil {
		c.signal(os.Kill)
	}
	c.stopReading()
	return s.stopped == nil && c.groupAlive()
}

func (c *child) stopReading() {
	for _, pipe := range c.pipes {
		if pipe.SetReadDeadline(time.Now()) != nil {
			_ = pipe.Close()
		}
	}
	c.copying.Wait()
}

func inBackground(do func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		do()
	}()
	return done
}

func ending(state *os.ProcessState) Ending {
	status, ok := state.Sys().(syscall.WaitStatus)
	switch {
	case !ok || !status.Signaled():
		return Exited(state.ExitCode())
	case status.Signal() == syscall.SIGINT:
		return Ending{event.Cancelled, new(-int(status.Signal()))}
	}
	return Ending{event.Crashed, new(-int(status.Signal()))}
}
