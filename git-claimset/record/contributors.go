package record

import (
	"cmp"
	"strconv"
	"strings"

	"claimset/git-claimset/event"
)

// A contributor's logs are named KEY, KEY.2, KEY.3 and so on. Each is opened
// once the one before it is merged, and all give IDs that begin with KEY.

// ContributorLog returns the name of a contributor's nth log, counting from 1.
func ContributorLog(key string, n int) string {
	if n == 1 {
		return key
	}
	return key + "." + strconv.Itoa(n)
}

// ContributorOf is the inverse of ContributorLog. For the name of any other
// log, it returns "" and 0.
func ContributorOf(log string) (key string, n int) {
	key, suffix, _ := strings.Cut(log, ".")
	n, _ = strconv.Atoi(cmp.Or(suffix, "1"))
	if !event.IsKey(key) || n < 1 || ContributorLog(key, n) != log {
		return "", 0
	}
	return key, n
}

// Contributed reports whether the named log is in the contributors' folder, even
// if its name is not valid there.
func Contributed(log string) bool { return strings.HasPrefix(LogPath(log), ContributorsDir+"/") }

// Prefix returns the part before the dot in the IDs of the named log's events.
func Prefix(log string) string {
	key, _ := ContributorOf(log)
	return cmp.Or(key, log)
}

// WrittenIn returns the name of the log that e was first written in.
func WrittenIn(e *event.Event) string {
	if e.Origin != nil {
		log, _ := LogName(e.Origin.Log)
		return log
	}
	return cmp.Or(e.Log, e.ID.Log())
}

// compareLogs orders agents' logs by actor, and then contributors' by key and number.
func compareLogs(a, b string) int {
	keyA, m := ContributorOf(a)
	keyB, n := ContributorOf(b)
	return cmp.Or(cmp.Compare(keyA, keyB), cmp.Compare(m, n), event.Compare(event.ID(a), event.ID(b)))
}

// ContributorOf returns the key of the contributor that an actor is or works
// for, or "" if it was registered in the main log.
func (r *Record) ContributorOf(actor event.ID) string { return r.Root(actor).Contributor() }
