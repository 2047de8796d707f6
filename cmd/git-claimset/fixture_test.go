package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestFixture holds the tool to a record that an earlier version wrote. The
// script finds a copy of it in $WORK/fixture.
func TestFixture(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/fixture/continue.txtar"},
		Cmds:  commands,
		Setup: func(env *testscript.Env) error {
			if err := os.CopyFS(filepath.Join(env.WorkDir, "fixture"), os.DirFS("testdata/fixture")); err != nil {
				return err
			}
			return setUpScript(env)
		},
	})
}
