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

// WorkflowPath is where the workflow goes, from the top of the code.
const WorkflowPath = ".github/workflows/claimset.yml"

//go:embed workflow.yml
var workflow string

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

// WriteWorkflow writes the workflow into a checkout. In an existing workflow it
// changes only the tool's address and commit, so that edits such as --accept are
// kept.
func WriteWorkflow(top string, from Source) error {
	path := filepath.Join(top, WorkflowPath)
	pinLine := regexp.MustCompile(`(?m)^( +TOOL_(?:URL|COMMIT): )[^\r\n]*`)
	text := workflow
	switch old, err := os.ReadFile(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case len(pinLine.FindAll(old, -1)) != 2:
		return fmt.Errorf("%s exists and has no TOOL_URL and TOOL_COMMIT to update; move it away first", WorkflowPath)
	default:
		text = string(old)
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
	return os.WriteFile(path, []byte(text), 0o666)
}
