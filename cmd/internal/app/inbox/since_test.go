package inbox

import (
	"testing"
	"time"

	"claimset/git-claimset/event"
)

func TestParseSince(t *testing.T) {
	now := time.Date(2026, 10, 15, 9, 30, 0, 0, time.FixedZone("", 2*60*60))
	for text, want := range map[string]event.Time{
		"2026-10-01": "2026-09-30T22:00:00Z", "2026-10-01T10:00:00Z": "2026-10-01T10:00:00Z", "2026-10-01 10:00": "2026-10-01T08:00:00Z",
		"Yesterday": "2026-10-13T22:00:00Z", "12h": "2026-10-14T19:30:00Z", " 3d ": "2026-10-12T07:30:00Z",
		"2 weeks ago": "2026-10-01T07:30:00Z", "1.month.ago": "2026-09-15T07:30:00Z",
	} {
		if got, err := ParseSince(text, now); err != nil || event.TimeOf(got) != want {
			t.Errorf("%q gives %s, %v; want %s", text, event.TimeOf(got), err, want)
		}
	}
	for _, text := range []string{"", "3", "3m", "-3d", "10/01/2026", "2026-13-01"} {
		if got, err := ParseSince(text, now); err == nil {
			t.Errorf("%q gives %s", text, got)
		}
	}
}
