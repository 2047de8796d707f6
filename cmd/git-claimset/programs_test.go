package main

import (
	"errors"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// TestPrograms has real programs write results files, and compares what is
// recorded with the numbers that those programs held.
func TestPrograms(t *testing.T) {
	t.Parallel()
	python := testPython()
	cmds := maps.Clone(commands)
	cmds["imports"] = imports
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/programs",
		Cmds: cmds,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PYTHON", python)
			return setUpScript(env)
		},
		Condition: func(name string) (bool, error) {
			module, ok := strings.CutPrefix(name, "python:")
			if !ok {
				return false, errors.New("unknown condition")
			}
			return exec.Command(python, "-c", "import importlib.util as u; assert u.find_spec('"+module+"')").Run() == nil, nil
		},
	})
}

// imports FILE imports files into a new lab, and expects exactly the results in
// FILE. Each of its lines has the arguments of an import, a result's label and
// its value, separated by tabs.
func imports(ts *testscript.TestScript, _ bool, args []string) {
	wanted := map[string]map[string]float64{}
	for line := range strings.Lines(ts.ReadFile(args[0])) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		value, err := strconv.ParseFloat(fields[2], 64)
		ts.Check(err)
		if wanted[fields[0]] == nil {
			wanted[fields[0]] = map[string]float64{}
		}
		wanted[fields[0]][fields[1]] = value
	}
	if len(wanted) == 0 {
		ts.Fatalf("%s is empty", args[0])
	}
	claimset(ts, false, []string{"lab", "init", "--title", "T"})
	claimset(ts, false, []string{"actor", "--kind", "human", "--name", "Researcher"})
	for _, words := range slices.Sorted(maps.Keys(wanted)) {
		ts.Check(ts.Exec("git-claimset", append([]string{"import", "--json"}, strings.Fields(words)...)...))
		var outcome struct {
			Results []struct {
				Body event.Observation `json:"body"`
			} `json:"results"`
		}
		ts.Check(canon.Read([]byte(ts.ReadFile("stdout")), &outcome))
		got := map[string]float64{}
		for _, result := range outcome.Results {
			got[result.Body.Label()], _ = result.Body.Value.Float()
		}
		if len(got) != len(outcome.Results) || !maps.Equal(got, wanted[words]) {
			ts.Fatalf("import %s:\n got %v\nwant %v", words, got, wanted[words])
		}
	}
	claimset(ts, false, []string{"verify"})
}
