package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"claimset/hooks/guard"
)

func init() {
	commands["guarded"] = guarded
	commands["answers"] = answers
}

// rows returns the lines of a table in the script's archive, less its comments.
// @WORK and @COMMIT stand for those variables of the script.
func rows(ts *testscript.TestScript, file string) []string {
	var found []string
	table := strings.NewReplacer("@WORK", ts.Getenv("WORK"), "@COMMIT", ts.Getenv("COMMIT")).Replace(ts.ReadFile(file))
	for line := range strings.Lines(table) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			found = append(found, line)
		}
	}
	if len(found) == 0 {
		ts.Fatalf("%s is empty", file)
	}
	return found
}

// guarded FILE gives the guard each row "VERDICT COMMAND" as a shell call from
// the current directory, with ⏎ for a new line. The verdict is "pass" or the rule
// that refuses. The commands are only ever data.
func guarded(ts *testscript.TestScript, _ bool, args []string) {
	var wrong []string
	for _, row := range rows(ts, args[0]) {
		want, command, _ := strings.Cut(row, " ")
		call, err := json.Marshal(map[string]any{
			"cwd": ts.MkAbs("."), "tool_name": "Bash",
			"tool_input": map[string]string{"command": strings.ReplaceAll(strings.TrimSpace(command), "⏎", "\n")},
		})
		ts.Check(err)
		got := guard.Respond(guard.Claude, bytes.NewReader(call), ts.Getenv)
		refused := got.Code == 2 && strings.Contains(got.Stderr, "["+want+"]") && strings.Contains(got.Stderr, "\nInstead: ")
		if want == "pass" && got != (guard.Answer{}) || want != "pass" && !refused {
			wrong = append(wrong, fmt.Sprintf("%s\n\tgot %+v", row, got))
		}
	}
	if len(wrong) > 0 {
		ts.Fatalf("%s", strings.Join(wrong, "\n"))
	}
}

// answers FILE gives the program each row "AGENT INPUT" twice. With @FILE a log
// it must refuse, and with @FILE a file of the code it must let the call pass,
// each in the way of the harness. "A/B" installs it for A and expects B's way.
func answers(ts *testscript.TestScript, _ bool, args []string) {
	const reason = `git claimset refused this call: [L1] claimset/s/lab/lab.jsonl is part of a lab record`
	ways := map[string]struct{ refusal, pass string }{
		"copilot": {`{"permissionDecision":"deny","permissionDecisionReason":"` + reason, ""},
		"cursor":  {`{"permission":"deny","user_message":"` + reason, `{"permission":"allow"}`},
		"cline":   {`{"cancel":true,"errorMessage":"` + reason, `{"cancel":false}`},
	}
	for _, row := range rows(ts, args[0]) {
		agents, input, _ := strings.Cut(row, " ")
		installed, _, _ := strings.Cut(agents, "/")
		way, inJSON := ways[agents[strings.Index(agents, "/")+1:]]
		ask := func(file string) (code int, stdout, stderr string) {
			ts.Setenv("CALL", strings.ReplaceAll(input, "@FILE", file))
			code = exitCode(ts, "sh", []string{"-c", `printf %s "$CALL" | git-claimset guard --agent ` + installed})
			return code, strings.TrimSpace(ts.ReadFile("stdout")), ts.ReadFile("stderr")
		}
		code, stdout, stderr := ask("claimset/s/lab/lab.jsonl")
		if inJSON && (code != 0 || !strings.HasPrefix(stdout, way.refusal) || !json.Valid([]byte(stdout))) ||
			!inJSON && (code != 2 || stdout != "" || !strings.HasPrefix(stderr, reason)) {
			ts.Fatalf("not refused, with exit code %d: %s", code, row)
		}
		if code, stdout, stderr = ask("README"); code != 0 || stdout != way.pass || stderr != "" {
			ts.Fatalf("not passed, with exit code %d: %s", code, row)
		}
	}
}
