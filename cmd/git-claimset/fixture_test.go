package main

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"claimset/git-claimset/lab"
)

// TestFixture holds the tool to a record that an earlier version wrote. The
// script finds a copy of it in $WORK/fixture.
func TestFixture(t *testing.T) {
	t.Parallel()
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

// TestReleasedState runs the scripts in testdata/released on the clones that the
// released program left in the middle of a run.
func TestReleasedState(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"v0.21", "v0.23"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Files: []string{"testdata/released/recover.txtar", "testdata/released/close.txtar"},
				Cmds:  commands,
				Setup: func(env *testscript.Env) error {
					return errors.Join(unpackReleased(env, version), setUpScript(env))
				},
			})
		})
	}
}

// unpackReleased unpacks a fixture as if it had been written in $WORK on this
// host, and sets $ATTEMPT to the name of its open attempt.
func unpackReleased(env *testscript.Env, version string) error {
	archive, err := zip.OpenReader("testdata/released/" + version + ".zip")
	if err != nil {
		return err
	}
	if err := errors.Join(os.CopyFS(env.WorkDir, archive), archive.Close()); err != nil {
		return err
	}
	project := filepath.Join(env.WorkDir, "project")
	runs, err := filepath.Glob(filepath.Join(project, ".git/claimset/s/runs/*.json"))
	if err != nil || len(runs) != 1 {
		return errors.Join(err, errors.New("the fixture should have one unrecorded run"))
	}
	env.Setenv("ATTEMPT", strings.TrimSuffix(filepath.Base(runs[0]), ".json"))

	here := strings.NewReplacer("/tmp/fixture", filepath.ToSlash(env.WorkDir), "fixture-host", lab.Host())
	for _, file := range []string{runs[0], filepath.Join(project, ".git/worktrees/s/gitdir"), filepath.Join(project, "claimset/s/.git")} {
		data, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(here.Replace(string(data))), 0o666); err != nil {
			return err
		}
	}
	return nil
}
