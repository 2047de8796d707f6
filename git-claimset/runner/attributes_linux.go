package runner

import "syscall"

// attributes makes the command die with the tool, rather than go on to produce
// results that nothing records.
func attributes(ownGroup bool) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: ownGroup, Pdeathsig: syscall.SIGKILL}
}
