package refs_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"claimset/git-claimset/lab"
	"claimset/refs"
)

func runGit(t *testing.T, dir string, args ...string) {
	t.Helper()
	if out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// pushedStudy returns a folder that holds remote.git and its clone a, which has
// pushed the study s.
func pushedStudy(t *testing.T) string {
	t.Helper()
	config := filepath.Join(t.TempDir(), "gitconfig")
	if err := os.WriteFile(config, []byte("[user]\nname = A\nemail = a@example.org\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", config)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	top := t.TempDir()
	runGit(t, top, "init", "--bare", "remote.git")
	runGit(t, top, "clone", "remote.git", "a")
	made, err := refs.SetUp(refs.Where{Dir: filepath.Join(top, "a"), Study: "s"}, refs.SetupOptions{Title: "A study"})
	if err != nil {
		t.Fatal(err)
	}
	made[0].Close()
	return top
}

// contents returns every file and folder below dir.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		var data []byte
		if err == nil && !entry.IsDir() {
			data, err = os.ReadFile(path)
		}
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestFindReadOnlyWritesNothing(t *testing.T) {
	top := pushedStudy(t)
	runGit(t, top, "clone", "remote.git", "b")
	before := contents(t, top)

	if _, err := refs.FindReadOnly(refs.Where{Dir: filepath.Join(top, "b")}); !errors.Is(err, refs.ErrNotCheckedOut) {
		t.Errorf("in a fresh clone: got %v, want ErrNotCheckedOut", err)
	}
	p, err := refs.FindReadOnly(refs.Where{Dir: filepath.Join(top, "a")})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	if report, err := p.Verify(refs.VerifyOptions{}); err != nil || !report.OK {
		t.Errorf("Verify: %v, %v", report, err)
	}
	if _, err := p.Study.Sync(); err == nil {
		t.Error("Sync succeeded")
	}
	if _, err := p.Write(func(*lab.Tx) error { return nil }); !errors.Is(err, lab.ErrReadOnly) {
		t.Errorf("Write: got %v, want ErrReadOnly", err)
	}
	p.Keeper.Refresh()
	if !maps.Equal(before, contents(t, top)) {
		t.Error("files were changed")
	}
}

func TestFindAttachedDoesNotPush(t *testing.T) {
	top := pushedStudy(t)
	runGit(t, top, "clone", "remote.git", "b")
	where := refs.Where{Dir: filepath.Join(top, "b")}
	p, err := refs.FindAttached(where)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	runGit(t, p.Study.Dir, "commit", "--allow-empty", "-m", "not pushed")
	before := contents(t, filepath.Join(top, "remote.git"))

	p.Keeper.Refresh()
	if report, err := p.Verify(refs.VerifyOptions{Remote: true}); err != nil || !report.OK {
		t.Errorf("Verify: %v, %v", report, err)
	}
	if _, err := p.Anchor(); !errors.Is(err, lab.ErrReadOnly) {
		t.Errorf("Anchor: got %v, want ErrReadOnly", err)
	}
	if !maps.Equal(before, contents(t, filepath.Join(top, "remote.git"))) {
		t.Error("the remote was changed")
	}
}
