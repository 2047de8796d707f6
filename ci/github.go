package ci

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
)

const (
	// summaryLimit stays well below the 1 MiB at which GitHub drops a summary.
	summaryLimit = 512 << 10
	// lineWidth bounds one line of the summary.
	lineWidth = 2000
)

var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Defuse escapes ##[, which the GitHub Actions runner treats as a command anywhere
// in a line. The other form, ::, counts only at the start of a line.
func Defuse(text string) string { return strings.ReplaceAll(text, "##[", "## [") }

// Annotations returns the workflow commands that show each finding on the run's page.
func (r *Result) Annotations() []string {
	var lines []string
	for _, f := range r.findings() {
		properties := "title=" + propertyEscapes.Replace(f.subject)
		if f.inCode {
			properties = fmt.Sprintf("file=%s,line=%d", propertyEscapes.Replace(f.Log), f.Line)
		}
		lines = append(lines, Defuse(fmt.Sprintf("::%s %s::%s", f.level, properties, messageEscapes.Replace(f.text()))))
	}
	return lines
}

// summary returns the result as Markdown. Text from a record goes in an indented
// code block, so that it cannot add markup.
func (r *Result) summary() string {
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
		b.WriteString("    " + line[:indent] + prose.Brief(line, lineWidth) + "\n")
	}
	return b.String() + "\n"
}

// AppendSummary adds the summary to a step's summary file.
func (r *Result) AppendSummary(path string) error { return lab.AppendTo(path, r.summary()) }

// FillFromGitHub gives the options that are unset the values of the event that
// started the workflow, if any. Events such as schedule have no head.
func (o *Options) FillFromGitHub() error {
	path := os.Getenv("GITHUB_EVENT_PATH")
	if path == "" {
		return nil
	}
	type side struct{ SHA, Ref string }
	var e struct {
		PullRequest struct{ Base, Head side } `json:"pull_request"`
		MergeGroup  struct {
			BaseSHA string `json:"base_sha"`
			BaseRef string `json:"base_ref"`
			HeadSHA string `json:"head_sha"`
			HeadRef string `json:"head_ref"`
		} `json:"merge_group"`
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &e)
	}
	if err != nil {
		return fmt.Errorf("the event file %s: %w", path, err)
	}
	o.Base = cmp.Or(o.Base, e.PullRequest.Base.SHA, e.MergeGroup.BaseSHA)
	o.Head = cmp.Or(o.Head, e.PullRequest.Head.SHA, e.MergeGroup.HeadSHA)
	o.BaseRef = cmp.Or(o.BaseRef, e.PullRequest.Base.Ref, e.MergeGroup.BaseRef)
	o.HeadRef = cmp.Or(o.HeadRef, e.PullRequest.Head.Ref, e.MergeGroup.HeadRef)
	return nil
}
