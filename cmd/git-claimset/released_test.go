package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const releasedInterface = "testdata/released/interface.txt"

var releasedProgram = flag.String("released", "", "rewrite "+releasedInterface+" from this released `program`")

// TestReleasedInterface checks that every command, flag, MCP tool and tool argument
// of the release still exists, and that no optional argument has become required.
func TestReleasedInterface(t *testing.T) {
	t.Parallel()
	if *releasedProgram != "" {
		if err := os.WriteFile(releasedInterface, []byte(strings.Join(describeInterface(t, *releasedProgram), "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	released, err := os.ReadFile(releasedInterface)
	if err != nil {
		t.Fatal(err)
	}
	today := describeInterface(t, "git-claimset")
	for line := range strings.Lines(string(released)) {
		if line = strings.TrimSpace(line); !slices.Contains(today, line) {
			t.Errorf("no longer true: %s", line)
		}
	}
}

// describeInterface returns one line for each fact that a script may rely on.
func describeInterface(t *testing.T, program string) []string {
	facts := slices.Concat(describeCommands(t, program), describeTools(t, program))
	slices.Sort(facts)
	return slices.Compact(facts)
}

func describeCommands(t *testing.T, program string) (facts []string) {
	out, err := exec.Command(program, "help", "--json").Output()
	if err != nil {
		t.Fatal(err)
	}
	var commands []struct {
		Name    string
		Options []struct{ Term string }
	}
	if err := json.Unmarshal(out, &commands); err != nil {
		t.Fatal(err)
	}
	for _, c := range commands {
		facts = append(facts, "command "+c.Name)
		for _, option := range c.Options {
			if !strings.HasPrefix(option.Term, "-") {
				continue
			}
			name, value, takesValue := strings.Cut(option.Term, " ")
			fact := fmt.Sprintf("command %s %s", c.Name, name)
			if !takesValue {
				facts = append(facts, fact)
				continue
			}
			facts = append(facts, fact+" VALUE")
			if strings.HasSuffix(value, "...") {
				facts = append(facts, fact+" VALUE...")
			}
		}
	}
	// Help leaves these out, but installed hooks and scripts call them.
	for _, name := range []string{"briefing", "complete", "counter", "hook"} {
		if exec.Command(program, name, "--help").Run() == nil {
			facts = append(facts, "command "+name)
		}
	}
	return facts
}

func describeTools(t *testing.T, program string) (facts []string) {
	client := sdk.NewClient(&sdk.Implementation{Name: "Test harness", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: exec.Command(program, "mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		var input jsonschema.Schema
		if data, err := json.Marshal(tool.InputSchema); err != nil {
			t.Fatal(err)
		} else if err := json.Unmarshal(data, &input); err != nil {
			t.Fatal(err)
		}
		facts = append(facts, "tool "+tool.Name)
		for name, argument := range input.Properties {
			fact := fmt.Sprintf("tool %s %s", tool.Name, name)
			if !slices.Contains(input.Required, name) {
				facts = append(facts, fact+" is optional")
			}
			facts = append(facts, describeArgument(fact, argument)...)
		}
	}
	if err := session.Close(); err != nil {
		t.Fatal(err)
	}
	return facts
}

func describeArgument(name string, s *jsonschema.Schema) (facts []string) {
	for _, alternative := range slices.Concat(s.AnyOf, s.OneOf) {
		facts = append(facts, describeArgument(name, alternative)...)
	}
	for _, kind := range append(s.Types, s.Type) {
		switch kind {
		case "":
		case "array":
			facts = append(facts, describeArgument(name+"[]", s.Items)...)
		default:
			facts = append(facts, name+" takes "+kind)
		}
	}
	for _, choice := range s.Enum {
		facts = append(facts, fmt.Sprintf("%s takes %q", name, choice))
	}
	return facts
}
