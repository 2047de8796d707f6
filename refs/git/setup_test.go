package git

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// asHook makes the test binary act as a pre-receive hook.
const asHook = "CLAIMSET_TEST_HOOK"

func TestMain(m *testing.M) {
	if os.Getenv(asHook) != "" {
		if err := preReceive(); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		return
	}
	home := must(os.MkdirTemp("", "home"))
	defer os.RemoveAll(home)
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") || name == "EMAIL" {
			check(os.Unsetenv(name))
		}
	}
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": home, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ALLOW_PROTOCOL": "file:ssh"} {
		check(os.Setenv(name, value))
	}
	write(home, ".gitconfig", "[user]\nname = Researcher\nemail = researcher@example.org\n[init]\ndefaultBranch = main\ntemplateDir =\n")
	m.Run()
}

// preReceive prints the files that a push changes, and whether it needed git
// to read them.
func preReceive() error {
	r, err := OpenInherited(".")
	if err != nil {
		return err
	}
	defer r.Close()
	update := strings.Fields(string(must(io.ReadAll(os.Stdin))))
	changed, err := r.Diff(ParseOID(update[0]), ParseOID(update[1]))
	for _, d := range changed {
		fmt.Printf("%s=%s\n", d.Path, must(r.Blob(d.New.ID)))
	}
	fmt.Printf("asked git: %t\n", askedGit(r))
	return err
}

func askedGit(r *Repo) bool { return r.batch != nil && r.batch.cmd != nil }

// check and must stop at a failure in what a test only relies on.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func equalLists[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// run runs git as a user would, apart from the code under test.
func run(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// write makes a file, which is executable if it is a script.
func write(dir, name, content string) {
	path, mode := filepath.Join(dir, name), os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	check(os.WriteFile(path, []byte(content), mode))
}

func tempDir(t testing.TB) string { return must(filepath.EvalSymlinks(t.TempDir())) }

func openAt(t testing.TB, dir string) *Repo {
	r := must(Open(dir))
	t.Cleanup(r.Close)
	return r
}

// create makes an empty repository with these options of git init.
func create(t testing.TB, options ...string) *Repo {
	dir := tempDir(t)
	run(t, dir, append([]string{"init", "-q"}, options...)...)
	return openAt(t, dir)
}

// clone makes a clone with these options of git clone.
func clone(t testing.TB, r *Repo, options ...string) *Repo {
	dir := tempDir(t)
	run(t, dir, append([]string{"clone", "-q", "file://" + filepath.ToSlash(r.GitDir), "."}, options...)...)
	return openAt(t, dir)
}

func file(r *Repo, content string) Entry { return Entry{Mode: File, ID: must(r.WriteText(content))} }

// commit adds a commit to main.
func commit(r *Repo, message string, edits Edits, further ...OID) OID {
	tip := must(r.Resolve("refs/heads/main"))
	if tip != "" {
		further = append([]OID{tip}, further...)
	}
	id := must(r.WriteCommit(must(r.EditTree(must(r.TreeOf(tip)), edits)), further, message))
	check(r.MoveRef("refs/heads/main", tip, id))
	return id
}
