package cli

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/progress"
)

// Linef prints one line of results. Whatever its arguments hold, it stays one
// line and cannot drive the terminal.
func (c *Call) Linef(format string, args ...any) {
	c.print(Escape(fmt.Sprintf(format, args...)) + "\n")
}

// PrintJSON prints a value as indented JSON.
func (c *Call) PrintJSON(value any) {
	text := strings.TrimSuffix(string(canon.Marshal(value).Indented(2)), "\n")
	c.print(replaceUnsafe(text, "\n", func(r rune) string { return fmt.Sprintf(`\u%04x`, r) }) + "\n")
}

// Print prints a result: as JSON under --json, and otherwise by calling text.
func (c *Call) Print(value any, text func()) {
	if c.JSON {
		c.PrintJSON(value)
	} else {
		text()
	}
}

// print writes to standard output. A failure is kept, and fails the command.
func (c *Call) print(text string) {
	if c.outputErr == nil {
		_, c.outputErr = fmt.Fprint(c.Stdout, text)
	}
}

// Tell prints a notice on standard error.
func (c *Call) Tell(n lab.Notice) {
	label := map[lab.Level]string{lab.Warning: "warning: ", lab.Alert: "WARNING: "}[n.Level]
	c.remark("claimset: %s%s", label, indentRest(n.Text))
	if n.Level != lab.Info {
		c.adviseOnSandbox(n.Text)
	}
}

// Say is Tell with formatting.
func (c *Call) Say(level lab.Level, format string, args ...any) {
	c.Tell(lab.Notice{Level: level, Text: fmt.Sprintf(format, args...)})
}

// remark writes to standard error, where a failure has nowhere to be reported.
func (c *Call) remark(format string, args ...any) {
	progress.Clear()
	_, _ = fmt.Fprintln(c.Stderr, replaceUnsafe(fmt.Sprintf(format, args...), "\n", spell))
}

func indentRest(text string) string {
	return strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n    ")
}

// Escape spells out the characters with which text from a record could move the
// cursor, start a line or reverse what is shown.
func Escape(text string) string { return replaceUnsafe(text, "", spell) }

func spell(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") }

func replaceUnsafe(text, except string, with func(rune) string) string {
	var b strings.Builder
	b.Grow(len(text))
	for _, r := range text {
		unsafe := unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
		if unsafe && !strings.ContainsRune(except, r) {
			b.WriteString(with(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
