//go:build !unix

package lab

import "time"

// stampOf gives no stamp where a file's times can all be set back.
func stampOf(string) (stamp string, changed time.Time) { return "", changed }
