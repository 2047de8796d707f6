package ci

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
)

const (
	// summaryLimit stays well below the 1 MiB at which GitHub drops a summary.
	summaryLimit = 512 << 10
	// lineWidth bounds one line of the summary.
	lineWidth = 2000
)

type finding struct {
	level, subject string
	*rules.Violation
}

func (f finding) text() string {
	if f.Hint == "" {
		return f.Error()
	}
	return f.Error() + "; " + f.Hint
}

// findings lists errors before warnings, since a host shows only the first few.
func (r *Result) findings() []finding {
	var all []finding
	add := func(level, subject string, violations []*rules.Violation) {
		for _, v := range violations {
			all = append(all, finding{level, subject, v})
		}
	}
	add("error", "pull request", r.Mixed)
	for _, s := range r.Studies {
		add("error", "study "+s.Name, s.Errors)
	}
	for _, s := range r.Studies {
		add("warning", "study "+s.Name, s.Warnings)
	}
	return all
}

var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Defuse keeps text within a line from being taken as a command by the runner,
// which looks for ##[ anywhere. The other form, ::, counts only at a line's start.
func Defuse(text string) string { return strings.ReplaceAll(text, "##[", "## [") }

// Annotations returns the workflow commands that show each finding on the run's page.
func (r *Result) Annotations() []string {
	var lines []string
	for _, f := range r.findings() {
		lines = append(lines, Defuse(fmt.Sprintf("::%s title=%s::%s", f.level, propertyEscapes.Replace(f.subject), messageEscapes.Replace(f.text()))))
	}
	return lines
}

// Summary returns the result as Markdown. Whatever comes from a record stands on
// one line of an indented code block, which no text can end or mark up.
func (r *Result) Summary() string {
	var b strings.Builder
	if r.OK {
		b.WriteString("## Lab records: passed\n\n")
	} else {
		b.WriteString("## Lab records: failed\n\n")
	}
	for _, line := range r.Lines() {
		if b.Len() > summaryLimit {
			b.WriteString("\nThe rest is in the step's log.\n")
			break
		}
		indent := len(line) - len(strings.TrimLeft(line, " "))
		b.WriteString("    " + line[:indent] + report.Brief(line, lineWidth) + "\n")
	}
	return b.String() + "\n"
}

// AppendSummary adds the summary to a step's summary file.
func (r *Result) AppendSummary(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(r.Summary())
	return errors.Join(err, file.Close())
}
