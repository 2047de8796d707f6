package inbox

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"claimset/cmd/internal/app"
)

// ParseSince reads a date, a time, "today", "yesterday", or a span such as "3d" or
// "2 weeks ago". What has no zone is in the zone of now.
func ParseSince(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04"} {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return t, nil
		}
	}
	words := strings.ToLower(text)
	if back, ok := map[string]int{"today": 0, "yesterday": 1}[words]; ok {
		return time.Date(now.Year(), now.Month(), now.Day()-back, 0, 0, 0, 0, now.Location()), nil
	}
	m := regexp.MustCompile(`^(\d{1,4})[ .]?(h|d|w|(?:hour|day|week|month)s?)(?:[ .]ago)?$`).FindStringSubmatch(words)
	if m == nil {
		return time.Time{}, app.Usagef("--since takes a date such as 2026-10-15, a span such as 3d or 2w, or yesterday, not %q", text)
	}
	n, err := strconv.Atoi(m[1])
	switch m[2][0] {
	case 'h':
		return now.Add(-time.Duration(n) * time.Hour), err
	case 'd':
		return now.AddDate(0, 0, -n), err
	case 'w':
		return now.AddDate(0, 0, -7*n), err
	}
	return now.AddDate(0, -n, 0), err
}
