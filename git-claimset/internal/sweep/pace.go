package sweep

import (
	"fmt"
	"time"
)

// A Pace reports the progress of a sweep, with an estimate of the time left.
type Pace struct {
	start, due     time.Time
	interval       time.Duration
	atStart, total int
	reported       int
}

// NewPace starts the clock of a sweep of which some cells have finished already.
// Cells whose output is shown as they run need only rare reports.
func NewPace(finished, total int, silentCells bool) *Pace {
	p := &Pace{start: time.Now(), interval: 2 * time.Second, atStart: finished, total: total, reported: finished}
	if !silentCells {
		p.interval = 30 * time.Second
		p.due = p.start.Add(p.interval)
	}
	return p
}

// Report returns the progress, or "" if there is no news or it is too soon.
func (p *Pace) Report(finished int) string {
	now := time.Now()
	if finished <= p.reported || finished == p.total || now.Before(p.due) {
		return ""
	}
	p.due, p.reported = now.Add(p.interval), finished
	left := now.Sub(p.start) / time.Duration(finished-p.atStart) * time.Duration(p.total-finished)
	return fmt.Sprintf("%d of %d cells finished, about %s left", finished, p.total, roughly(left))
}

func roughly(d time.Duration) string {
	switch {
	case d < 90*time.Second:
		return fmt.Sprintf("%.0f s", max(d.Seconds(), 1))
	case d < 90*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}
