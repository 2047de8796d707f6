package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

func init() {
	commands["sign"] = signLast
	commands["signature"] = extractSignature
}

func lastEvent(ts *testscript.TestScript, log string) *event.Event {
	events, bad := event.ParseLog(ts.ReadFile(log))
	if len(events) == 0 || len(bad) > 0 {
		ts.Fatalf("%s is empty or damaged", log)
	}
	return events[len(events)-1]
}

// sign KEY NAMESPACE signs the last event of lab/lab.jsonl with ssh-keygen alone.
func signLast(ts *testscript.TestScript, _ bool, args []string) {
	const log = "lab/lab.jsonl"
	e := lastEvent(ts, log)
	ts.Check(ts.Exec("ssh-keygen", "-l", "-f", args[0]))
	fingerprint := strings.Fields(ts.ReadFile("stdout"))[1]
	ts.Check(ts.Exec("sh", "-c", `printf %s "$0" | ssh-keygen -Y sign -f "$1" -n "$2"`, string(e.Hash()), args[0], args[1]))
	before := strings.TrimSuffix(ts.ReadFile(log), e.Line+"\n")
	e.SetSignature(canon.Marshal(struct {
		Key   string `json:"key"`
		Alg   string `json:"alg"`
		Value string `json:"value"`
	}{fingerprint, event.SSHSignature, ts.ReadFile("stdout")}))
	ts.Check(os.WriteFile(ts.MkAbs(log), []byte(before+e.Line+"\n"), 0o666))
}

// signature LOG HASH SIG writes the last event's header hash and signature to two files.
func extractSignature(ts *testscript.TestScript, _ bool, args []string) {
	e := lastEvent(ts, args[0])
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(e.Hash()), 0o666))
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(e.Signature.Get("value").String()), 0o666))
}
