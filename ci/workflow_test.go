package ci

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// rewrite runs WriteWorkflow on a checkout whose workflow is old, with the pin
// that the templates have, and returns the two files.
func rewrite(t *testing.T, old string) (text, daily string, err error) {
	t.Helper()
	top := t.TempDir()
	path := filepath.Join(top, WorkflowPath)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(old), 0o666)); err != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(top, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Fatal(err)
		}
		return string(data)
	}
	err = WriteWorkflow(top, Source{"@URL@", "@COMMIT@"})
	return read(WorkflowPath), read(SchedulePath), err
}

func TestWriteWorkflowUpgrades(t *testing.T) {
	data, err := os.ReadFile("testdata/workflow-0.1.yml")
	if err != nil {
		t.Fatal(err)
	}
	released := string(data)
	edited := strings.NewReplacer(`claimset" ci`, `claimset" ci --accept abc`, "17 4", "0 9", "  merge_group:\n", "  merge_group:\n\n# Ours\n  push:\n").Replace
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	target := strings.Replace(workflow, "  pull_request:", "  pull_request_target:", 1)
	for name, c := range map[string]struct{ old, want, wantDaily string }{
		"as released":        {released, workflow, schedule},
		"edited":             {edited(released), edited(workflow), edited(schedule)},
		"CRLF":               {crlf(released), crlf(workflow), schedule},
		"without a schedule": {strings.Replace(released, "  schedule:\n    - cron: \"17 4 * * *\"\n", "", 1), workflow, ""},
		"current":            {workflow, workflow, ""},
		"changed back":       {target, target, ""},
	} {
		text, daily, err := rewrite(t, c.old)
		if err != nil || text != c.want || daily != c.wantDaily {
			t.Errorf("%s: got %v\n%s\n%s", name, err, text, daily)
		}
	}

	other := "on: [pull_request_target]\n" + released[strings.Index(released, "permissions:"):]
	if text, daily, err := rewrite(t, other); err == nil || text != other || daily != "" {
		t.Errorf("triggers in another form: got %v\n%s\n%s", err, text, daily)
	}
}
