package command_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"claimset/cmd/cli"
)

func TestEveryVerbHasAnExampleThatParses(t *testing.T) {
	for _, v := range cli.Verbs() {
		examples := 0
		for line := range strings.Lines(strings.ReplaceAll(v.Example, "\\\n", "")) {
			_, rest, found := strings.Cut(line, "git claimset "+v.Name)
			if !found {
				continue
			}
			examples++
			if err := v.ParseExample(rest); err != nil {
				t.Errorf("%s: %v", strings.TrimSpace(line), err)
			}
		}
		if examples == 0 || v.Summary == "" {
			t.Errorf("%s lacks its summary or an example", v.Name)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestLostOutputFailsTheCommand(t *testing.T) {
	if code := cli.Main([]string{"version"}, nil, fullDisk{}, io.Discard); code != 1 {
		t.Errorf("exit code %d, want 1", code)
	}
}
