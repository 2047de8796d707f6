package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"claimset/git-claimset/labtest"
	"claimset/git-claimset/rules"
)

// TestRules holds verify to each rule. An archive in testdata/rules is named
// for its rule; each of its files is a script that forges a record, beginning
// with the archive's opening lines. Scripts have two more commands:
//
//	passes                      the record verifies
//	fails [+RULE] ID PATTERN    it breaks this rule at that event, and no other rule
//
// The ID is - for an error that concerns no event. +RULE names another rule
// that cannot help breaking too.
func TestRules(t *testing.T) {
	t.Parallel()
	archives, err := filepath.Glob("testdata/rules/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, file := range archives {
		rule := rules.Rule(strings.TrimSuffix(filepath.Base(file), ".txtar"))
		t.Run(string(rule), func(t *testing.T) {
			t.Parallel()
			cmds := maps.Clone(commands)
			cmds["passes"] = passes
			cmds["fails"] = func(ts *testscript.TestScript, _ bool, args []string) { fails(ts, rule, args) }
			testscript.Run(t, testscript.Params{Dir: unpackScripts(t, file), Cmds: cmds, Setup: func(env *testscript.Env) error {
				env.Setenv("CLAIMSET_LAB", filepath.Join(env.WorkDir, "claimset", labtest.Study, "lab"))
				err := setUpScript(env)
				*env.Values[tamperedKey{}].(*bool) = true // the tool wrote none of these logs
				return err
			}})
		})
	}
}

func unpackScripts(t *testing.T, file string) string {
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, script := range archive.Files {
		if !slices.Contains(strings.Split(string(script.Data), "\n"), "passes") {
			t.Fatalf("%s never shows a record that passes", script.Name)
		}
		if err := os.WriteFile(filepath.Join(dir, script.Name+".txt"), slices.Concat(archive.Comment, script.Data), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// verifyErrors runs verify, and checks that its exit code agrees with its report.
func verifyErrors(ts *testscript.TestScript) []rules.Violation {
	code := exitCode(ts, "claimset", []string{"verify", "--json"})
	var report struct {
		OK     bool
		Errors []rules.Violation
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &report))
	if want := min(len(report.Errors), 1); code != want || report.OK != (want == 0) {
		ts.Fatalf("exit code %d and ok %v, with %d errors", code, report.OK, len(report.Errors))
	}
	return report.Errors
}

func passes(ts *testscript.TestScript, _ bool, _ []string) {
	if found := verifyErrors(ts); len(found) > 0 {
		ts.Fatalf("the record is refused: %v", &found[0])
	}
}

func fails(ts *testscript.TestScript, rule rules.Rule, args []string) {
	allowed := []rules.Rule{rule}
	for ; len(args) > 0 && strings.HasPrefix(args[0], "+"); args = args[1:] {
		allowed = append(allowed, rules.Rule(args[0][1:]))
	}
	if len(args) != 2 {
		ts.Fatalf("usage: fails [+RULE] ID PATTERN")
	}
	id, pattern := strings.TrimPrefix(args[0], "-"), regexp.MustCompile(args[1])
	reported := false
	for _, v := range verifyErrors(ts) {
		if !slices.Contains(allowed, v.Rule) {
			ts.Fatalf("another rule is broken: %v", &v)
		}
		reported = reported || v.Rule == rule && string(v.Event) == id && pattern.MatchString(v.Message)
	}
	if !reported {
		ts.Fatalf("no %s error at %s matches %q", rule, args[0], pattern)
	}
}
