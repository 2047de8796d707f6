package progress

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyLongWorkIsShown(t *testing.T) {
	for name, c := range map[string]struct {
		steps []time.Duration
		want  []string
	}{
		"quick":         {[]time.Duration{delay / 4, delay / 4}, nil},
		"slow":          {[]time.Duration{delay / 2, delay / 2, refresh}, []string{"reading: 50%", "reading: 75%", ""}},
		"not too often": {[]time.Duration{delay, refresh / 2, refresh / 2}, []string{"reading: 25%", "reading: 75%", ""}},
		"beyond its total": {
			[]time.Duration{0, 0, 0, 0, delay}, []string{"reading: 100%", ""},
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			var got []string
			Show = func(report string) { got = append(got, report) }
			defer func() { Show = nil }()
			task := Start("reading", 4)
			for _, step := range c.steps {
				time.Sleep(step)
				task.Add(1)
			}
			if task.End(); !slices.Equal(got, c.want) {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		})
	}
}
