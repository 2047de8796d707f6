// Package progress reports the progress of long tasks. The reports of the whole
// process go to one function, Show; by default they are discarded.
package progress

import (
	"fmt"
	"time"
)

const (
	// delay is how long a task runs before its first report.
	delay   = time.Second
	refresh = 100 * time.Millisecond
)

// Show displays a report in place of the previous one. An empty report erases
// the previous one. Set it before any task starts.
var Show func(report string)

// Clear erases the current report, so that other output can be written.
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

// Start begins a task of total units. Total may be 0 if the task only calls Remark.
func Start[N int | int64](what string, total N) *Task {
	return &Task{what: what, total: int64(total), due: time.Now().Add(delay)}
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

// Remark reports progress as text instead of a percentage.
func (t *Task) Remark(words string) {
	if t.isDue() {
		Show(t.what + ": " + words)
	}
}

// End erases the task's last report.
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
