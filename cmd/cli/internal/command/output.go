package command

import (
	"fmt"
	"strings"

	"claimset/cmd/internal/escape"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/progress"
)

// Linef prints one line of results. Whatever its arguments hold, it stays one
// line and cannot drive the terminal.
func (c *Call) Linef(format string, args ...any) {
	c.PrintText(escape.Line(fmt.Sprintf(format, args...)) + "\n")
}

// PrintJSON prints a value as indented JSON.
func (c *Call) PrintJSON(value any) {
	text := strings.TrimSuffix(string(canon.Marshal(value).Indented(2)), "\n")
	c.PrintText(escape.JSON(text) + "\n")
}

// Print prints a result: as JSON under --json, and otherwise by calling text.
func (c *Call) Print(value any, text func()) {
	if c.JSON {
		c.PrintJSON(value)
	} else {
		text()
	}
}

// PrintText writes text to standard output as it is. A failure is kept, and fails the command.
func (c *Call) PrintText(text string) {
	if c.outputErr == nil {
		_, c.outputErr = fmt.Fprint(c.Stdout, text)
	}
}

// Tell prints a notice on standard error.
func (c *Call) Tell(n lab.Notice) {
	label := map[lab.Level]string{lab.Warning: "warning: ", lab.Alert: "WARNING: "}[n.Level]
	c.Remark("claimset: %s%s", label, indentRest(n.Text))
	if n.Level != lab.Info {
		c.adviseOnSandbox(n.Text)
	}
}

// Say is Tell with formatting.
func (c *Call) Say(level lab.Level, format string, args ...any) {
	c.Tell(lab.Notice{Level: level, Text: fmt.Sprintf(format, args...)})
}

// Remark writes a line to standard error, where a failure has nowhere to be reported.
func (c *Call) Remark(format string, args ...any) {
	progress.Clear()
	_, _ = fmt.Fprintln(c.Stderr, escape.Lines(fmt.Sprintf(format, args...)))
}

func indentRest(text string) string {
	return strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n    ")
}

// A View is a result that can also be read as text.
type View interface{ Lines() []string }

// PrintView prints a view, as text or as JSON.
func (c *Call) PrintView(v View) { c.Print(v, func() { c.PrintLines(v.Lines()) }) }

// Show prints the view that a use case returned, or passes on its error.
func (c *Call) Show(v View, err error) error {
	if err == nil {
		c.PrintView(v)
	}
	return err
}

// PrintLines prints each line as Linef does.
func (c *Call) PrintLines(lines []string) {
	for _, line := range lines {
		c.Linef("%s", line)
	}
}

// Would ends a dry run that has no event to show, by saying what was left undone.
func (c *Call) Would(format string, args ...any) error {
	what := fmt.Sprintf(format, args...)
	c.Print(struct {
		DryRun bool   `json:"dry_run"`
		Would  string `json:"would"`
	}{true, what}, func() { c.Linef("would %s", what) })
	c.Say(lab.Info, "dry run: nothing was written")
	return nil
}
