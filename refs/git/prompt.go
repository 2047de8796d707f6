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

var errTimeout = errors.New("no sign of life; git config claimset.timeout SECONDS allows more time")

// runWithTimeout runs a command that might ask for a password or wait on a
// network. Without a terminal, prompts are turned off. The command is stopped when
// it has printed nothing for claimset.timeout seconds, or ten times as long on a
// terminal, where the user may be typing.
func (r *Repo) runWithTimeout(cmd *command) (stdout, stderr string, err error) {
	seconds, err := r.Number("claimset.timeout", 30)
	if err != nil {
		return "", err.Error(), err
	}
	return r.runPrompting(cmd, time.Duration(max(seconds, 1))*time.Second)
}

// runWithoutTimeout is runWithTimeout for a command that may be silent for long,
// or that does harm if it is stopped.
func (r *Repo) runWithoutTimeout(cmd *command) (stdout, stderr string, err error) {
	const year = 365 * 24 * time.Hour
	return r.runPrompting(cmd, year)
}

func (r *Repo) runPrompting(cmd *command, timeout time.Duration) (stdout, stderr string, err error) {
	if r.isBlank("core.sshcommand") && os.Getenv("GIT_SSH_COMMAND") == "" {
		// Gemini CLI blanks the key so that a repository cannot name a program
		// to run. Git would then try to run "", so use its default.
		cmd.Env = append(cmd.Env, "GIT_SSH_COMMAND=ssh")
	}
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) {
		timeout *= 10
	} else {
		cmd.Env = append(cmd.Env, noPrompts...)
		detach(cmd.Cmd)
	}
	var out strings.Builder
	var timedOut atomic.Bool
	watchdog := time.NewTimer(timeout)
	defer watchdog.Stop()
	task := progress.Start("git "+cmd.args[0], 0)
	defer task.End()
	errOut := &watchedOutput{onWrite: func(words string) {
		watchdog.Reset(timeout)
		if words = strings.TrimSpace(words); words != "" {
			task.Remark(words[strings.LastIndexAny(words, "\r\n")+1:])
		}
	}}
	if cmd.Stderr = errOut; cmd.Stdout == nil {
		cmd.Stdout = &out
	}
	cmd.WaitDelay = time.Second // an ssh master or a credential cache keeps the pipes open
	if err := cmd.Start(); err != nil {
		return "", err.Error(), err
	}
	done := make(chan struct{})
	defer close(done)
	go func() {
		select {
		case <-watchdog.C:
			timedOut.Store(true)
			terminate(cmd.Cmd)
		case <-done:
		}
	}()
	switch err = cmd.Wait(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return out.String(), errOut.text.String(), nil
	case timedOut.Load():
		return "", errTimeout.Error(), &Error{cmd.args, "", errTimeout}
	}
	return out.String(), errOut.text.String(), &Error{cmd.args, errOut.text.String(), err}
}

// A watchedOutput collects a command's output and calls onWrite for each write.
type watchedOutput struct {
	text    strings.Builder
	onWrite func(words string)
}

func (w *watchedOutput) Write(p []byte) (int, error) {
	w.onWrite(string(p))
	return w.text.Write(p)
}
