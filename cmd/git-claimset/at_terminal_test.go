//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"github.com/creack/pty"
)

func init() { programs["at-terminal"] = atTerminal }

// at-terminal WIDTH PROGRAM ARGS... runs a program with a terminal as its standard
// streams, and prints what the terminal receives. It exits as the program does.
func atTerminal() {
	fail := func(err error) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(125)
	}
	width, err := strconv.ParseUint(os.Args[1], 10, 16)
	if err != nil {
		fail(err)
	}
	cmd := exec.Command(os.Args[2], os.Args[3:]...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: uint16(width)})
	if err != nil {
		fail(err)
	}
	shown, err := io.ReadAll(terminal)
	if err != nil && !errors.Is(err, syscall.EIO) { // which is how Linux reports the end
		fail(err)
	}
	fmt.Print(strings.ReplaceAll(string(shown), "\r\n", "\n"))
	if err := cmd.Wait(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		fail(err)
	}
	os.Exit(cmd.ProcessState.ExitCode())
}
