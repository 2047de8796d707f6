package event

import (
	"errors"
	"fmt"
	"strings"

	"claimset/git-claimset/bulk"
)

// A LineError reports a line of a log that is not an event.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d is not an event: %v", e.Line, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }

// ErrTorn marks a last line that lacks its newline.
var ErrTorn = errors.New("it was cut off before its end")

// ParseLog reads a log. The events share text's memory. Lines that are not
// events are left out and reported.
func ParseLog(text string) ([]*Event, []*LineError) {
	lines := strings.Split(text, "\n")
	fragment := lines[len(lines)-1]
	if fragment == "" {
		lines = lines[:len(lines)-1]
	}
	parsed := bulk.Make[Event](len(lines))
	errs := make([]error, len(lines))
	InParallel(len(lines), func(i int) {
		parsed[i] = Event{} // write first: reading a fresh memory page first costs a second page fault
		if !parsed[i].parseFast(lines[i]) {
			errs[i] = parsed[i].parse(lines[i])
		}
	})
	if fragment != "" && errs[len(errs)-1] != nil {
		errs[len(errs)-1] = ErrTorn
	}
	events := make([]*Event, 0, len(lines))
	var bad []*LineError
	for i, err := range errs {
		if err != nil {
			bad = append(bad, &LineError{i + 1, err})
		} else {
			events = append(events, &parsed[i])
		}
	}
	return events, bad
}

// Last reads only the last event of a log, or returns nil if it has none.
func Last(text string) (*Event, error) {
	text = strings.TrimSuffix(text, "\n")
	if text == "" {
		return nil, nil
	}
	return Parse(text[strings.LastIndexByte(text, '\n')+1:])
}

// Lines returns events as the text of a log.
func Lines(events []*Event) string {
	var b strings.Builder
	for _, e := range events {
		b.WriteString(e.Line)
		b.WriteByte('\n')
	}
	return b.String()
}
