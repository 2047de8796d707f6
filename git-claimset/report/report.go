// Package report turns a record into views for readers: a verdict, a summary,
// a line for an event, what a correction changed, what verification found.
//
// A view is a value. Its json tags give the shape that scripts rely on, and its
// Lines method gives the text. Both hold the record's words as they were
// written, so the caller must escape a line before displaying it. The package
// does no I/O.
//
// Advice on what to do next, and the building of events, are in internal
// packages. The commands reach them through the names in advice.go and compose.go.
package report

import (
	"fmt"

	"claimset/git-claimset/canon"
)

// Optional is text that JSON holds as null when it is empty.
type Optional string

// AppendJSON implements canon.Marshaler.
func (o Optional) AppendJSON(dst []byte) []byte {
	if o == "" {
		return append(dst, canon.Null...)
	}
	return canon.AppendText(dst, string(o))
}

// lines collects the text of a view.
type lines []string

func (l *lines) add(format string, args ...any) { *l = append(*l, fmt.Sprintf(format, args...)) }

// section adds a heading with its items indented, unless there are none.
func (l *lines) section(heading string, items []string) {
	if len(items) > 0 {
		*l = append(*l, "", heading+":")
		l.each("  ", items)
	}
}

func (l *lines) each(prefix string, items []string) {
	for _, item := range items {
		*l = append(*l, prefix+item)
	}
}

// convert applies f to each item.
func convert[A, B any](items []A, f func(A) B) []B {
	converted := make([]B, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}
