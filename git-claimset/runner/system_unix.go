//go:build unix

package runner

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

var (
	// stopSignals end a run.
	stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}
	// passedSignals are only handed on. Schedulers use them to ask for a checkpoint.
	passedSignals = []os.Signal{syscall.SIGUSR1, syscall.SIGUSR2}
)

// signal reaches the command, and its workers if they have a group to themselves.
func (c *child) signal(sig os.Signal) {
	if number, ok := sig.(syscall.Signal); ok && c.ownGroup {
		_ = syscall.Kill(-c.Process.Pid, number) // fails only if all have ended
	} else {
		_ = c.Process.Signal(sig)
	}
}

func (c *child) groupAlive() bool { return c.ownGroup && syscall.Kill(-c.Process.Pid, 0) == nil }

func uname() (name unix.Utsname) {
	_ = unix.Uname(&name) // fails only on a bad pointer
	return name
}

func platform() string {
	name := uname()
	return unix.ByteSliceToString(name.Sysname[:]) + "-" + unix.ByteSliceToString(name.Release[:])
}

func machine() string {
	name := uname()
	return unix.ByteSliceToString(name.Machine[:])
}
