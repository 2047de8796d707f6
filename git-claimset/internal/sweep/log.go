package sweep

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"claimset/git-claimset/prose"
)

// A Log prints on a run's standard error, so that the record keeps the messages.
type Log struct{ Stderr io.Writer }

// Print prints lines, quoting any that holds a control character.
func (l Log) Print(lines ...string) {
	for _, line := range lines {
		if strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			line = strconv.QuoteToGraphic(line)
		}
		_, _ = fmt.Fprintln(l.Stderr, "claimset:", line) // a closed terminal must not fail the run
	}
}

// Warn prints the first few warnings, and counts the rest.
func (l Log) Warn(warnings ...string) {
	for _, warning := range prose.Abridge(warnings) {
		l.Print("warning: " + warning)
	}
}
