//go:build unix

package lab

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// stampOf returns a text that any change to a file alters, and when the last was.
// A program can set a file's time of modification back, but not its time of change.
func stampOf(path string) (stamp string, changed time.Time) {
	var s unix.Stat_t
	if unix.Stat(path, &s) != nil {
		return "", changed
	}
	return fmt.Sprint(s.Ino, s.Size, s.Mtim.Nano(), s.Ctim.Nano()), time.Unix(s.Ctim.Unix())
}
