package ci

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Where the workflows go, from the top of the code. The second calls the first daily.
const (
	WorkflowPath = ".github/workflows/claimset.yml"
	SchedulePath = ".github/workflows/claimset-daily.yml"
)

var (
	//go:embed workflow.yml
	workflow string
	//go:embed schedule.yml
	schedule string
)

// Ruleset is the GitHub ruleset that forbids deleting or forcing a study's branch.
//
//go:embed ruleset.json
var Ruleset string

// A Source is where the workflow builds the tool from.
type Source struct{ URL, Commit string }

// ParseSource reads URL@COMMIT.
func ParseSource(text string) (Source, error) {
	if regexp.MustCompile(`(?i)^https?://[^/]*@`).MatchString(text) {
		return Source{}, errors.New("the tool's address holds credentials, which the workflow would publish")
	}
	// An address holds nothing that YAML or a workflow expression would read.
	form := regexp.MustCompile(`^([^\pC\s"\\$]+)@([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$`)
	m := form.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return Source{}, fmt.Errorf("%q is not URL@COMMIT, with a commit's full hash and no space, quote, backslash or $", text)
	}
	return Source{m[1], strings.ToLower(m[2])}, nil
}

// WriteWorkflow writes the workflows into a checkout. In an existing one it keeps
// edits such as --accept: it changes the tool's address and commit, and upgrades
// the triggers that version 0.1 wrote.
func WriteWorkflow(top string, from Source) error {
	path := filepath.Join(top, WorkflowPath)
	pinLine := regexp.MustCompile(`(?m)^( +TOOL_(?:URL|COMMIT): )[^\r\n]*`)
	text, daily := workflow, schedule
	switch old, err := os.ReadFile(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case len(pinLine.FindAll(old, -1)) != 2:
		return fmt.Errorf("%s exists and has no TOOL_URL and TOOL_COMMIT to update; move it away first", WorkflowPath)
	default:
		if text, daily, err = upgrade(string(old)); err != nil {
			return err
		}
	}
	text = pinLine.ReplaceAllStringFunc(text, func(line string) string {
		key, _, _ := strings.Cut(line, ": ")
		if strings.HasSuffix(key, "URL") {
			return key + `: "` + from.URL + `"`
		}
		return key + `: "` + from.Commit + `"`
	})
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// The schedule goes first, so that a failure in between does not lose it.
	if _, err := os.Lstat(filepath.Join(top, SchedulePath)); daily != "" && errors.Is(err, fs.ErrNotExist) {
		if err := os.WriteFile(filepath.Join(top, SchedulePath), []byte(daily), 0o666); err != nil {
			return err
		}
	}
	return os.WriteFile(path, []byte(text), 0o666)
}

// upgrade changes the triggers of a workflow that version 0.1 wrote, and returns
// the schedule as a workflow of its own, or "". A later workflow can be called by
// another. It stays as it is, even if the user has chosen pull_request_target again.
func upgrade(old string) (text, daily string, err error) {
	if strings.Contains(old, "workflow_call") {
		return old, "", nil
	}
	var (
		triggers    = regexp.MustCompile(`(?m)^on:\s*\n(?:#.*\n| *\n)*  \w.*\n(?:(?: .*|#.*)?\n)*`)
		scheduleKey = regexp.MustCompile(`(?m)^  schedule:.*\n(?:(?:   |  -).*\n)*`)
		oldComment  = regexp.MustCompile(`# pull_request_target runs the base.*\n# cannot edit its own check.*\n`)
		comment     = regexp.MustCompile(`# With pull_request.*\n#.*\n`)
	)
	text = strings.ReplaceAll(old, "\r\n", "\n")
	before := triggers.FindString(text)
	if before == "" {
		return "", "", fmt.Errorf("the triggers in %s are not in a form that can be upgraded; move the file away first", WorkflowPath)
	}
	if times := scheduleKey.FindString(before); times != "" {
		daily = scheduleKey.ReplaceAllLiteralString(schedule, times)
	}
	after := strings.Replace(scheduleKey.ReplaceAllLiteralString(before, ""), "  pull_request_target:", "  pull_request:", 1)
	text = strings.Replace(text, before, strings.TrimRight(after, "\n")+"\n  workflow_call:\n", 1)
	text = oldComment.ReplaceAllLiteralString(text, comment.FindString(workflow))
	if strings.Contains(old, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text, daily, nil
}
