package guard

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"claimset/git-claimset/rules"
)

func noEnv(string) string { return "" }

// project returns a folder that holds the lab of the study s.
func project(t testing.TB) string {
	top := t.TempDir()
	dir := filepath.Join(top, "claimset", "s", "lab")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "lab.jsonl"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	return top
}

func TestLimits(t *testing.T) {
	dir := project(t)
	for name, c := range map[string]struct {
		script string
		want   rules.Rule
	}{
		"long":            {"echo " + strings.Repeat("a", maxScript), rules.Limit},
		"substitutions":   {strings.Repeat("$(", 100_000), rules.Limit},
		"arithmetic":      {"echo $((" + strings.Repeat("(", 500_000), rules.Limit},
		"wrappers":        {strings.Repeat("sudo ", 100) + "ls", rules.Limit},
		"nested a little": {strings.Repeat("echo $(", 50) + "rm -r claimset" + strings.Repeat(")", 50), "L1"},
		"many commands":   {strings.Repeat("true && ", 2*maxSteps) + "rm -r claimset", "L1"},
	} {
		if v, err := Check(Call{Dir: dir, Scripts: []string{c.script}}, noEnv); err != nil || v == nil || v.Rule != c.want {
			t.Errorf("%s: got %v, %v; want %s", name, v, err, c.want)
		}
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestEndlessInput(t *testing.T) {
	if _, err := Read(spaces{}); err == nil || !strings.Contains(err.Error(), "over 64 MB") {
		t.Errorf("got %v", err)
	}
}

// Whatever the words, the guard comes to a decision; and in quotes they are only text.
func TestAnyWords(t *testing.T) {
	dir := project(t)
	words := strings.Fields(`git push branch checkout reset fetch worktree stash apply rm mv cp ln rsync tar sed chmod find xargs sh env
		printf patch python3 cd -c -i -f -C -- - + : { } ( ) ! -o -exec -name ; | > < $@ ${x[1]} ${x%} "" * . claimset claimset/s`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var script string
		for range 1 + random.IntN(6) {
			script += words[random.IntN(len(words))] + " "
		}
		if _, err := Check(Call{Dir: dir, Scripts: []string{script}}, noEnv); err != nil {
			t.Fatalf("%s: %v", script, err)
		}
		if v, err := Check(Call{Dir: dir, Scripts: []string{"echo '" + script + "'"}}, noEnv); v != nil || err != nil {
			t.Fatalf("quoted %s: %v, %v", script, v, err)
		}
	}
}

func TestOrdinaryCallsStartNoGit(t *testing.T) {
	dir, bin := project(t), t.TempDir()
	for file, text := range map[string]string{
		filepath.Join(bin, "git"):          "#!/bin/sh\n: > " + strconv.Quote(filepath.Join(bin, "started")) + "\nexit 1\n",
		filepath.Join(dir, ".git", "HEAD"): "ref: refs/heads/main\n",
	} {
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	starts := func(script string) bool {
		if v, err := Check(Call{Dir: dir, Scripts: []string{script}}, noEnv); v != nil || err != nil {
			t.Fatalf("%s: %v, %v", script, v, err)
		}
		return exists(bin, "started")
	}
	if starts("git status; git add -A; git commit -m x; git pull; git checkout -b a; git merge origin/main; git push -f origin a; rm -r src") {
		t.Error("git was started")
	}
	if os.PathSeparator == '/' && !starts("git cherry-pick 1234abc") {
		t.Error("git was not asked about a commit")
	}
}

func BenchmarkRespond(b *testing.B) {
	input, err := json.Marshal(map[string]any{"cwd": project(b), "tool_name": "Bash",
		"tool_input": map[string]string{"command": "rm -rf build && make 2>&1 | tee make.log"}})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if a := Respond(Claude, strings.NewReader(string(input)), noEnv); a != (Answer{}) {
			b.Fatal(a)
		}
	}
}
