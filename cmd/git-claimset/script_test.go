package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(sideBySide{m}, programs) }

// sideBySide runs more tests at once than there are processors, unless -parallel says
// otherwise. They spend much of their time waiting for the disk and for git.
type sideBySide struct{ *testing.M }

func (m sideBySide) Run() int {
	if err := flag.Set("test.parallel", strconv.Itoa(3*runtime.GOMAXPROCS(0))); err != nil {
		log.Fatal(err)
	}
	return m.M.Run()
}

// programs are put on the PATH of every script. Other test files may add to them
// in an init function.
var programs = map[string]func(){"git-claimset": main}

// commands are what scripts can use besides testscript's own. Other test files
// may add to them in an init function.
var commands = map[string]func(ts *testscript.TestScript, neg bool, args []string){
	"claimset": claimset,
	"exits":    exits,
	"capture":  capture,
	"project":  project,
	"study":    study,
	"tampers":  tampers,
}

// TestScript runs the transcripts in testdata against the real program and real git.
// The condition [corpus] holds if $CLAIMSET_CORPUS names a folder of real records,
// [file:PATH] if the machine has that file, and [netns] if it lets the user make a
// network namespace.
func TestScript(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:   "testdata",
		Setup: setUpScript,
		Cmds:  commands,
		Condition: func(name string) (bool, error) {
			if path, ok := strings.CutPrefix(name, "file:"); ok {
				_, err := os.Stat(path)
				return err == nil, nil
			}
			if name == "slow" {
				return os.Getenv("CLAIMSET_SLOW") != "", nil
			}
			if name == "netns" {
				return exec.Command("unshare", "-rn", "true").Run() == nil, nil
			}
			if name != "corpus" {
				return false, errors.New("unknown condition")
			}
			return os.Getenv("CLAIMSET_CORPUS") != "", nil
		},
	})
}

const gitConfig = `[user]
	name = Researcher
	email = researcher@example.org
[init]
	defaultBranch = main
[maintenance]
	auto = false
[receive]
	autogc = false
`

// goEnv returns the go command's settings, or none if it is not on PATH.
var goEnv = sync.OnceValue(func() (settings map[string]string) {
	if out, err := exec.Command("go", "env", "-json").Output(); err == nil && json.Unmarshal(out, &settings) == nil {
		return settings
	}
	return nil
})

func setUpScript(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, ".home")
	env.Setenv("HOME", home)
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
	env.Setenv("GOCACHE", goEnv()["GOCACHE"]) // a script that builds need not compile the standard library
	env.Setenv("GOFLAGS", goEnv()["GOFLAGS"])
	env.Setenv("CLAIMSET_CORPUS", os.Getenv("CLAIMSET_CORPUS"))
	docs, err := filepath.Abs("../../docs")
	if err != nil {
		return err
	}
	env.Setenv("DOCS", docs)

	env.Values[scriptKey{}] = env.T()
	tampered := new(bool)
	env.Values[tamperedKey{}] = tampered
	if oracle := os.Getenv("CLAIMSET_CHAIN_CHECK"); oracle != "" {
		env.Defer(func() {
			if *tampered {
				return
			}
			if err := checkChains(oracle, env.WorkDir); err != nil {
				env.T().Fatal(err)
			}
		})
	}
	if err := os.MkdirAll(home, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o666)
}

// python returns the interpreter itself, since a version manager's shim is slow to start.
var python = sync.OnceValue(func() string {
	path, _ := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	return cmp.Or(string(path), "python3")
})

// checkChains has an independent Python script check every main log under dir.
func checkChains(oracle, dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		// The demo's forger rewrites a result, and a cache names its files after the logs.
		if err == nil && entry.IsDir() && (entry.Name() == "forger" || entry.Name() == "cache") {
			return fs.SkipDir
		}
		if err != nil || entry.Name() != "lab.jsonl" {
			return err
		}
		if out, err := exec.Command(python(), "-S", oracle, path).CombinedOutput(); err != nil {
			return errors.New(path + " fails the independent chain check: " + string(out) + err.Error())
		}
		return nil
	})
}

type tamperedKey struct{}

// tampers says that the script leaves a broken log behind on purpose.
func tampers(ts *testscript.TestScript, _ bool, _ []string) {
	*ts.Value(tamperedKey{}).(*bool) = true
}

// claimset ARGS... is short for exec git claimset ARGS.... Negated, it expects a
// refusal or bad usage, which a crash is not.
func claimset(ts *testscript.TestScript, neg bool, args []string) {
	code := exitCode(ts, "claimset", args)
	switch {
	case neg && code == 0:
		ts.Fatalf("unexpected success")
	case !neg && code != 0:
		ts.Fatalf("unexpected exit code %d", code)
	}
}

// exits CODE PROGRAM ARGS... expects exactly that exit code.
func exits(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARGS...")
	}
	if code := exitCode(ts, args[1], args[2:]); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func exitCode(ts *testscript.TestScript, program string, args []string) int {
	if program == "claimset" {
		program = "git-claimset"
	}
	err := ts.Exec(program, args...)
	if strings.Contains(ts.ReadFile("stderr"), "\ngoroutine ") {
		ts.Fatalf("the program crashed") // with exit code 2, which would pass for bad usage
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

// capture NAME sets a variable to the last command's trimmed standard output.
func capture(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 1 {
		ts.Fatalf("usage: capture NAME")
	}
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

// project makes the bare $WORK/remote.git and its clone $WORK/project, and enters
// the clone. Main has one pushed commit, with a README and any files that the
// script's archive puts under project/.
func project(ts *testscript.TestScript, _ bool, _ []string) {
	remote, clone := filepath.Join(ts.Getenv("WORK"), "remote.git"), filepath.Join(ts.Getenv("WORK"), "project")
	git := func(args ...string) { ts.Check(ts.Exec("git", args...)) }
	git("init", "-q", "--bare", remote)
	git("init", "-q", clone)
	ts.Check(ts.Chdir(clone))
	ts.Check(os.WriteFile(ts.MkAbs("README"), []byte("A project.\n"), 0o666))
	git("remote", "add", "origin", remote)
	git("add", ".")
	git("commit", "-q", "-m", "Begin")
	git("push", "-q", "-u", "origin", "main")
}

// study is project with the study s, whose default writer is the person AC1, and
// with nothing left uncommitted. $LOG names the study's log.
func study(ts *testscript.TestScript, _ bool, _ []string) {
	project(ts, false, nil)
	claimset(ts, false, []string{"setup", "--study", "s", "--title", "A study"})
	ts.Check(ts.Exec("git", "add", "."))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", "Ignore the studies' checkouts"))
	ts.Check(ts.Exec("git", "push", "-q", "origin", "main"))
	claimset(ts, false, []string{"actor", "--kind", "human", "--name", "Researcher"})
	ts.Setenv("LOG", ts.MkAbs("claimset/s/lab/lab.jsonl"))
}
