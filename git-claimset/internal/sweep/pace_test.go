package sweep

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestPaceCountsOnlyThisSittingsCells(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := NewPace(50, 100, true)
		for _, step := range []struct {
			wait     time.Duration
			finished int
			want     string
		}{
			{time.Minute, 50, ""},
			{time.Minute, 60, "60 of 100 cells finished, about 8 min left"},
			{time.Second, 61, ""},
			{time.Minute, 99, "99 of 100 cells finished, about 4 s left"},
			{time.Minute, 100, ""},
		} {
			time.Sleep(step.wait)
			if got := p.Report(step.finished); got != step.want {
				t.Errorf("at %d cells: got %q, want %q", step.finished, got, step.want)
			}
		}
	})
}
