package main

import (
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	commands["commit"] = commit
	commands["accepted"] = accepted
	commands["refused"] = refused
}

// commit [LINE...] commits everything in the checkout, past its hooks and its
// ignore rules. Each argument is a line of the message's body.
func commit(ts *testscript.TestScript, _ bool, args []string) {
	message := "By hand\n\n" + strings.Join(args, "\n")
	ts.Check(ts.Exec("git", "add", "--force", "--all"))
	ts.Check(ts.Exec("git", "commit", "-q", "--no-verify", "--allow-empty", "-m", message))
}

// plainPush pushes to origin past the clone's hooks: by default, HEAD.
func plainPush(ts *testscript.TestScript, refspecs []string) error {
	if len(refspecs) == 0 {
		refspecs = []string{"HEAD"}
	}
	return ts.Exec("git", append([]string{"push", "--no-verify", "origin"}, refspecs...)...)
}

// accepted [REFSPEC...] expects the server to take a push made with plain git.
func accepted(ts *testscript.TestScript, _ bool, args []string) { ts.Check(plainPush(ts, args)) }

// refused RULE PATTERN [REFSPEC...] expects the server's hook to refuse such a
// push, naming a ref, a commit, the rule and a remedy. After a push of HEAD, it
// puts the branch back to where the server has it.
func refused(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: refused RULE PATTERN [REFSPEC...]")
	}
	if plainPush(ts, args[2:]) == nil {
		ts.Fatalf("the server took the push")
	}
	said := ts.ReadFile("stderr")
	refusals := regexp.MustCompile(`remote: ERROR \[`+args[0]+`\] (refs/.*commit [0-9a-f]{7}.*)\nremote: +hint: \S`).FindAllStringSubmatch(said, -1)
	matches := false
	for _, refusal := range refusals {
		matches = matches || regexp.MustCompile(args[1]).MatchString(refusal[1])
	}
	if !matches || !strings.Contains(said, "pre-receive hook declined") {
		ts.Fatalf("no refusal under %s matches %q", args[0], args[1])
	}
	if len(args) == 2 {
		ts.Check(ts.Exec("git", "reset", "-q", "--hard", "@{push}"))
	}
}
