package mcp

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A job is one run of the program, for one call of a tool.
type job struct {
	tool           string
	process        *os.Process
	started        time.Time
	stdout, stderr *excerpt
	done           chan struct{}
	failed         bool        // set before done is closed
	reported       atomic.Bool // its result has been sent to the client
}

// startJob runs the program with nothing on its standard input.
func startJob(program, client string, tool Tool, given arguments) (*job, error) {
	j := &job{
		tool: identifier(tool.Command), started: time.Now(), done: make(chan struct{}),
		stdout: &excerpt{limit: resultLimit}, stderr: &excerpt{limit: noticesLimit},
	}
	cmd := exec.Command(program, tool.commandLine(given)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), ClientVariable+"="+client), j.stdout, j.stderr
	cmd.WaitDelay = 5 * time.Second // a process that it started may keep the pipes open
	detach(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	j.process = cmd.Process
	go func() {
		defer close(j.done)
		err := cmd.Wait()
		j.failed = err != nil && !errors.Is(err, exec.ErrWaitDelay)
	}()
	return j, nil
}

// interrupt does what Ctrl-C would, so that a run is still recorded.
func (j *job) interrupt() error {
	if err := j.process.Signal(os.Interrupt); !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	return nil
}

func (j *job) running() bool {
	select {
	case <-j.done:
		return false
	default:
		return true
	}
}

// A jobTable holds the jobs that wait can ask for. They are numbered from 1.
type jobTable struct {
	mu   sync.Mutex
	jobs []*job
}

// keep adds j unless it is there already, and returns its number.
func (t *jobTable) keep(j *job) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.jobs, j) {
		t.jobs = append(t.jobs, j)
	}
	return slices.Index(t.jobs, j) + 1
}

// find returns the job with this number. For 0 it returns the oldest one that has
// not been reported, or else the latest.
func (t *jobTable) find(number int) (*job, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case len(t.jobs) == 0:
		return nil, errors.New("there is no call to wait for; a run from before this server started is recorded when it ends, and list shows it")
	case number < 0 || number > len(t.jobs):
		return nil, fmt.Errorf("there is no job %d; the latest is %d", number, len(t.jobs))
	case number > 0:
		return t.jobs[number-1], nil
	}
	if i := slices.IndexFunc(t.jobs, func(j *job) bool { return !j.reported.Load() }); i >= 0 {
		return t.jobs[i], nil
	}
	return t.jobs[len(t.jobs)-1], nil
}

// reminders returns a line for each job whose result the client has not seen.
func (t *jobTable) reminders() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var lines strings.Builder
	for i, j := range t.jobs {
		switch {
		case j.running():
			fmt.Fprintf(&lines, "claimset: job %d (%s) is still running; call wait for its result, and do not start it again\n", i+1, j.tool)
		case !j.reported.Load():
			fmt.Fprintf(&lines, "claimset: job %d (%s) has ended; call wait for its result\n", i+1, j.tool)
		}
	}
	return lines.String()
}
