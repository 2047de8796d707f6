package runner

import (
	"os"
	"runtime"
	"syscall"
)

var (
	stopSignals   = []os.Signal{os.Interrupt, syscall.SIGTERM}
	passedSignals []os.Signal
)

func attributes(bool) *syscall.SysProcAttr { return nil }

// signal can only kill; the console itself sends Ctrl-C to the command.
func (c *child) signal(sig os.Signal) { _ = c.Process.Signal(sig) }

func (*child) groupAlive() bool { return false }

func platform() string { return "Windows" }

func machine() string { return runtime.GOARCH }
