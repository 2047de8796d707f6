//go:build unix

package fsutil

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// stampOf returns a string that differs after any change to a file, and the time
// of the last change. It includes ctime, which unlike mtime cannot be set back.
func stampOf(path string) (stamp string, changed time.Time) {
	var s unix.Stat_t
	if unix.Stat(path, &s) != nil {
		return "", changed
	}
	return fmt.Sprint(s.Ino, s.Size, s.Mtim.Nano(), s.Ctim.Nano()), time.Unix(s.Ctim.Unix())
}
