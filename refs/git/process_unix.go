//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach starts a command in its own session, so that it cannot prompt and a
// signal to the caller's process group does not interrupt it.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// terminate stops a command and, if it is detached, all that it started.
func terminate(cmd *exec.Cmd) {
	pid := cmd.Process.Pid
	if cmd.SysProcAttr != nil {
		pid = -pid
	}
	_ = syscall.Kill(pid, syscall.SIGTERM) // it may have ended already
}
