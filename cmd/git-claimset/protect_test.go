package main

import (
	"os/exec"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["protectable"] = protectable }

// protectable FILE skips the script unless the file can be made append-only, and
// lifts the attribute when the script ends, so that its folder can be removed.
func protectable(ts *testscript.TestScript, _ bool, args []string) {
	file := ts.MkAbs(args[0])
	if out, err := exec.Command("chattr", "+a", file).CombinedOutput(); err != nil {
		ts.Value(scriptKey{}).(testscript.T).Skip("chattr +a takes an administrator, and a file system that has the attribute: ", err, " ", string(out))
	}
	lift := func() { ts.Check(exec.Command("chattr", "-a", file).Run()) }
	lift()
	ts.Defer(lift)
}

// scriptKey finds the test that a script runs in.
type scriptKey struct{}
