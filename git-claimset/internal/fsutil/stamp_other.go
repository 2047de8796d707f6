//go:build !unix

package fsutil

import "time"

// stampOf returns no stamp, because on these systems a program can set back all
// the times of a file.
func stampOf(string) (stamp string, changed time.Time) { return "", changed }
