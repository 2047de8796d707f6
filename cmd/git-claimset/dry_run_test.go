package main

import (
	"crypto/sha256"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"claimset/cmd/cli"
)

func init() { commands["dry"] = dry }

// dry VERB ARGS... runs a command with --dry-run, which must change no file under
// $WORK, and then without, which must change one. Negated, it makes only the dry run.
func dry(ts *testscript.TestScript, onlyDry bool, args []string) {
	flags := slices.Index(append(args, "--"), "--")
	before := hashFiles(ts)
	claimset(ts, false, slices.Insert(slices.Clone(args), flags, "--dry-run"))
	if !regexp.MustCompile(`(?m)^claimset: dry run: `).MatchString(ts.ReadFile("stderr")) {
		ts.Fatalf("the dry run did not say that it was one")
	}
	after := hashFiles(ts)
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after))) {
		if before[path] != after[path] {
			ts.Fatalf("the dry run changed %s", path)
		}
	}
	if !onlyDry {
		if claimset(ts, false, args); maps.Equal(before, hashFiles(ts)) {
			ts.Fatalf("the real run changed nothing either")
		}
	}
}

// hashFiles covers every file and folder of the script, its repositories' own included.
func hashFiles(ts *testscript.TestScript) map[string][sha256.Size]byte {
	work, hashes := os.DirFS(ts.Getenv("WORK")), map[string][sha256.Size]byte{}
	ts.Check(fs.WalkDir(work, ".", func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && entry.Type().IsRegular() {
			content, err = fs.ReadFile(work, path)
		}
		hashes[path] = sha256.Sum256(content)
		return err
	}))
	return hashes
}

func TestEveryWriterHasADryRun(t *testing.T) {
	script, err := os.ReadFile("testdata/dry_run.txtar")
	if err != nil {
		t.Fatal(err)
	}
	// Of the verbs that open no lab, these change nothing of the user's.
	harmless := []string{"ci", "completion", "demo", "guard", "help", "hooks status", "mcp", "studies", "version"}
	for _, v := range cli.Verbs() {
		takes := func(name string) bool {
			return slices.ContainsFunc(v.Flags(), func(f cli.Flag) bool { return f.Name == name })
		}
		writes := v.Access >= cli.Keeps || takes("output") || v.Access == cli.Standalone && !slices.Contains(harmless, v.Name)
		switch {
		case writes && !takes("dry-run"):
			t.Errorf("%s takes no --dry-run: declare that it Changes something", v.Name)
		case takes("dry-run") && !regexp.MustCompile(`(?m)^(! |\[\S+\] )?dry `+v.Name+`( |$)`).Match(script):
			t.Errorf("dry_run.txtar has no line: dry %s", v.Name)
		}
	}
}
