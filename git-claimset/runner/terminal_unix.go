//go:build unix

package runner

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// openTerminal returns the two ends of a pseudo-terminal with the size of the user's.
// A command that writes to it buffers, colours and draws as it would without us.
func openTerminal(like *os.File) (out, in *os.File, err error) {
	master, in, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer master.Close()
	// Raw mode passes the bytes on unchanged; otherwise each "\n" would be saved as "\r\n".
	_, err = term.MakeRaw(int(in.Fd()))
	if err == nil {
		out, err = withDeadlines(master)
	}
	if err != nil {
		return nil, nil, errors.Join(err, in.Close())
	}
	copySize(like, out)
	return out, in, nil
}

// withDeadlines returns a duplicate of f whose reads can be given a deadline.
func withDeadlines(f *os.File) (*os.File, error) {
	fd, err := unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	if err := syscall.SetNonblock(fd, true); err != nil {
		return nil, errors.Join(err, syscall.Close(fd))
	}
	return os.NewFile(uintptr(fd), f.Name()), nil
}

// copySize ignores errors, because a command can do without its terminal's size.
func copySize(from, to *os.File) {
	size, err := unix.IoctlGetWinsize(int(from.Fd()), unix.TIOCGWINSZ)
	if err != nil {
		return
	}
	if conn, err := to.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _ = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, size) })
	}
}

// followResizes keeps the child's terminals the size of the user's until stop is called.
func (c *child) followResizes() (stop func()) {
	if len(c.terminals) == 0 {
		return func() {}
	}
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	done := inBackground(func() {
		for range resized {
			for own, users := range c.terminals {
				copySize(users, own)
			}
			_ = c.Process.Signal(syscall.SIGWINCH) // it may have exited
		}
	})
	return func() {
		signal.Stop(resized)
		close(resized)
		<-done
	}
}
