// Package progress lets long work say how far it has come. Like standard error,
// the place where that is shown belongs to the whole process; by default there is none.
package progress

import (
	"fmt"
	"time"
)

const (
	// patience is how long work may take before it is worth mentioning.
	patience = time.Second
	refresh  = 100 * time.Millisecond
)

// Show, if it is set before any work starts, is given each report in place of
// the one before. An empty one only takes that back.
var Show func(report string)

// Clear makes room for other output, until the next report.
func Clear() {
	if Show != nil {
		Show("")
	}
}

// A Task is one piece of work, done by one goroutine at a time.
type Task struct {
	what        string
	done, total int64
	due         time.Time // of the next report
	shown       bool
}

// Start begins work of total units, which may be 0 if it only makes remarks.
func Start[N int | int64](what string, total N) *Task {
	return &Task{what: what, total: int64(total), due: time.Now().Add(patience)}
}

// Add counts n more units as done.
func (t *Task) Add(n int) {
	if t.done += int64(n); t.total > 0 && t.isDue() {
		Show(fmt.Sprintf("%s: %d%%", t.what, 100*min(t.done, t.total)/t.total))
	}
}

// Write counts bytes as done, so that a Task can watch a copy.
func (t *Task) Write(p []byte) (int, error) {
	t.Add(len(p))
	return len(p), nil
}

// Remark reports, in the words of whoever does the work, how far it has come.
func (t *Task) Remark(words string) {
	if t.isDue() {
		Show(t.what + ": " + words)
	}
}

// End takes back what was shown.
func (t *Task) End() {
	if t.shown {
		Clear()
	}
}

func (t *Task) isDue() bool {
	if Show == nil || time.Now().Before(t.due) {
		return false
	}
	t.due, t.shown = time.Now().Add(refresh), true
	return true
}
