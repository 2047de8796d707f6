package git

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"claimset/git-claimset/progress"
)

var noPrompts = []string{"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never"}

var errSilent = errors.New("no sign of life; git config claimset.timeout SECONDS allows more time")

// mayPrompt runs a command that might ask for a password or wait on a network.
// Without a terminal it cannot ask. It is stopped once it has been silent for
// claimset.timeout seconds, or ten times that if someone may be typing.
func (r *Repo) mayPrompt(cmd *command) (stdout, stderr string, err error) {
	seconds, err := r.Number("claimset.timeout", 30)
	if err != nil {
		return "", err.Error(), err
	}
	patience := time.Duration(max(seconds, 1)) * time.Second
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) {
		patience *= 10
	} else {
		cmd.Env = append(cmd.Env, noPrompts...)
		detach(cmd.Cmd)
	}
	var out strings.Builder
	var silent atomic.Bool
	watchdog := time.NewTimer(patience)
	defer watchdog.Stop()
	task := progress.Start("git "+cmd.args[0], 0)
	defer task.End()
	said := &heartbeat{beat: func(words string) {
		watchdog.Reset(patience)
		if words = strings.TrimSpace(words); words != "" {
			task.Remark(words[strings.LastIndexAny(words, "\r\n")+1:])
		}
	}}
	cmd.Stdout, cmd.Stderr = &out, said
	cmd.WaitDelay = time.Second // an ssh master or a credential cache keeps the pipes open
	if err := cmd.Start(); err != nil {
		return "", err.Error(), err
	}
	done := make(chan struct{})
	defer close(done)
	go func() {
		select {
		case <-watchdog.C:
			silent.Store(true)
			terminate(cmd.Cmd)
		case <-done:
		}
	}()
	switch err = cmd.Wait(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return out.String(), said.text.String(), nil
	case silent.Load():
		return "", errSilent.Error(), &Error{cmd.args, "", errSilent}
	}
	return out.String(), said.text.String(), &Error{cmd.args, said.text.String(), err}
}

// A heartbeat collects output, and takes each piece as a sign of life.
type heartbeat struct {
	text strings.Builder
	beat func(words string)
}

func (h *heartbeat) Write(p []byte) (int, error) {
	h.beat(string(p))
	return h.text.Write(p)
}
