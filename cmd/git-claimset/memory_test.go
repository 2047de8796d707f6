//go:build linux

package main

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["within-memory"] = withinMemory }

// withinMemory runs a command, and fails if it or any process that it waited for
// had more than the given number of megabytes resident.
func withinMemory(ts *testscript.TestScript, _ bool, args []string) {
	limit, err := strconv.ParseInt(args[0], 10, 64)
	ts.Check(err)
	cmd := exec.Command(args[1], args[2:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = ts.MkAbs("."), ts.Stdout(), ts.Stderr()
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING_DIRECTORIES"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	cmd.Env = append(cmd.Env, "CLAIMSET_LFS_MB="+os.Getenv("CLAIMSET_LFS_MB"))
	ts.Check(cmd.Run())
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
	if ts.Logf("peak memory: %d MB", peak); peak > limit {
		ts.Fatalf("that is more than %d MB", limit)
	}
}
