package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"claimset/refs/git"
)

// TestInstall runs install.sh. $BUILD names the build under test, and the
// script is steered to make the same one, so that testing both builds tests both
// of its ways, each from packages that are already compiled.
func TestInstall(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the scripts use POSIX paths")
	}
	source, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/install",
		Cmds: commands,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOMODCACHE", goEnv()["GOMODCACHE"])
			env.Setenv("GOPROXY", "off")
			env.Setenv("GIT_ALLOW_PROTOCOL", "file")
			env.Setenv("SOURCE", source)
			env.Setenv("BUILD", git.Backend)
			if git.Backend == "portable" {
				env.Setenv("PKG_CONFIG_LIBDIR", env.WorkDir)
			} else {
				env.Setenv("PKG_CONFIG_PATH", os.Getenv("PKG_CONFIG_PATH"))
			}
			return setUpScript(env)
		},
		Condition: func(name string) (bool, error) {
			_, err := os.Stat(filepath.Join(source, ".git"))
			return name == git.Backend || name == "trimpath" && strings.Contains(goEnv()["GOFLAGS"], "-trimpath") ||
				name == "checkout" && err == nil, nil
		},
	})
}
