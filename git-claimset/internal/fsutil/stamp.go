package fsutil

import "time"

// minCachedAge covers the coarsest file systems, on which a second change within
// this time may leave a file's timestamps the same.
const minCachedAge = 2 * time.Second

// Stamp returns a string that differs after a change to a file, or "" if the file
// is missing or the system cannot tell.
func Stamp(path string) string {
	stamp, _ := stampOf(path)
	return stamp
}

// CacheStamp is like Stamp, but also returns "" for a file that changed too
// recently for its hash to be cached.
func CacheStamp(path string) string {
	if stamp, changed := stampOf(path); time.Since(changed) >= minCachedAge {
		return stamp
	}
	return ""
}
