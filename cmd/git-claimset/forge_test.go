package main

import (
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"

	"claimset/git-claimset/labtest"
)

func init() { commands["forge"] = forge }

// forge [-lab DIR] COMMAND ARGS... writes to a lab behind the tool's back, with
// a correct chain and no check; labtest.Forge lists the commands. The lab is by
// default $CLAIMSET_LAB, or else that of $LOG.
func forge(ts *testscript.TestScript, neg bool, args []string) {
	dir := ts.Getenv("CLAIMSET_LAB")
	if len(args) > 2 && args[0] == "-lab" {
		dir, args = args[1], args[2:]
	} else if log := ts.Getenv("LOG"); dir == "" && log != "" {
		dir = filepath.Dir(log)
	}
	if neg || dir == "" {
		ts.Fatalf("usage: forge [-lab DIR] COMMAND ARGS...")
	}
	ts.Check(labtest.Forge(ts.MkAbs(dir), args...))
}
