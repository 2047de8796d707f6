package runner

import "syscall"

// attributes has the command killed if the tool dies, so that it cannot produce
// results that nothing records.
func attributes(ownGroup bool) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: ownGroup, Pdeathsig: syscall.SIGKILL}
}
