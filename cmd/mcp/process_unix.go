//go:build unix

package mcp

import (
	"os/exec"
	"syscall"
)

// detach starts a command in its own session, so that it survives a client that
// stops the server by signalling its process group.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
