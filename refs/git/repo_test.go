package git

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestOpen(t *testing.T) {
	r := create(t)
	write(r.Top, "deep/er/x", "")
	equal(t, "the top", openAt(t, filepath.Join(r.Top, "deep", "er")).Top, r.Top)
	equal(t, "the git directory", r.GitDir, filepath.Join(r.Top, ".git"))
	equal(t, "the top of a bare repository", create(t, "--bare").Top, "")

	outside := tempDir(t)
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(outside))
	if _, err := Open(outside); !errors.Is(err, ErrNoRepository) {
		t.Errorf("a plain folder gives %v", err)
	}
	write(r.GitDir, "config", "[broken")
	if _, err := Open(r.Top); err == nil || errors.Is(err, ErrNoRepository) {
		t.Errorf("a broken configuration gives %v", err)
	}
}

func TestOpenListsRefs(t *testing.T) {
	for _, r := range []*Repo{create(t), create(t, "--bare")} {
		root := commit(r, "root", nil)
		for _, ref := range []string{"refs/heads/s/one", "refs/heads/s/too/deep", "refs/heads/other", "refs/remotes/up/s/two"} {
			check(r.SetRef(ref, root))
		}
		again := must(Open(filepath.Join(r.GitDir, "refs"), "refs/heads/s/*", "refs/remotes/*/s/*"))
		equalLists(t, "the refs", again.Listed, "refs/heads/s/one", "refs/remotes/up/s/two")
		equal(t, "the git directory", again.GitDir, r.GitDir)
	}
}

func TestConfig(t *testing.T) {
	r := create(t)
	write(r.GitDir, "config", "[claimset]\nbare\noff = No\nlimit = 2k\nword = many\n[remote \"Up.stream\"]\nurl = a\n[remote \"origin\"]\nurl = b\n")
	r = openAt(t, r.Top)
	equal(t, "a key without a value", r.Enabled("claimset.bare"), true)
	equal(t, "a key that is off", r.Enabled("claimset.off"), false)
	equal(t, "a number", must(r.Number("claimset.limit", 1)), 2048)
	equal(t, "an unset number", must(r.Number("claimset.unset", 1)), 1)
	if _, err := r.Number("claimset.word", 1); err == nil {
		t.Error("a word was read as a number")
	}
	equalLists(t, "the remotes", r.Remotes(), "Up.stream", "origin")
	equal(t, "the address", r.RemoteURL("Up.stream"), "a")
	check(r.SetConfig("claimset.actor", "-AC1"))
	equal(t, "what was set", openAt(t, r.Top).Config("claimset.actor"), "-AC1")
}

func TestStatusHidesNothing(t *testing.T) {
	r := create(t)
	check(r.ResetIndex(commit(r, "files", Edits{"changed": file(r, "old"), "same": file(r, "same")})))
	run(t, r.Top, "config", "status.showUntrackedFiles", "no")
	for _, name := range []string{"changed", "same", "new/é x"} {
		write(r.Top, name, name)
	}
	equalLists(t, "the status", must(r.Status()), Status{"changed", false}, Status{"new/é x", true})
	equalLists(t, "the status of one folder", must(r.Status("new")), Status{"new/é x", true})
}

func TestWorktrees(t *testing.T) {
	const branch, ref = "claimset/s", "refs/heads/claimset/s"
	r := create(t)
	check(r.SetRef(ref, commit(r, "root", nil)))
	top := filepath.Join(r.Top, "claimset", "s")
	write(top, "private", "kept")
	w := must(r.AddWorktree(top, branch, "holds a record"))
	equal(t, "the branch", w.Branch(), ref)
	equal(t, "the private file", string(must(os.ReadFile(filepath.Join(top, "private")))), "kept")
	equal(t, "the first checkout", openAt(t, top).Main().Top, r.Top)
	equal(t, "the checkout of the branch", r.WorktreeOf(ref).Top, top)
	equal(t, "the checkout of main", r.WorktreeOf("refs/heads/main").Top, r.Top)

	moved := filepath.Join(r.Top, "moved")
	check(os.Rename(top, moved))
	run(t, r.Top, "worktree", "prune")
	equal(t, "a checkout that was moved", r.WorktreeAt(moved), nil)
	must(r.AddWorktree(moved, branch, "holds a record"))
	equal(t, "its git directory once linked again", r.WorktreeAt(moved).GitDir, w.GitDir)

	run(t, moved, "checkout", "-q", "--detach")
	equal(t, "the branch when detached", w.Branch(), "")
}

func TestOpenBareWhereGitWantsItNamed(t *testing.T) {
	bare, checkout := create(t, "--bare"), create(t)
	t.Setenv("GIT_CONFIG_PARAMETERS", "'safe.bareRepository=explicit'")
	equal(t, "the git directory", must(OpenBare(bare.GitDir)).GitDir, bare.GitDir)
	equal(t, "the top of a bare repository", must(OpenBare(bare.GitDir)).Top, "")
	equal(t, "the top of a checkout", must(OpenBare(checkout.Top)).Top, checkout.Top)
}

func TestOpenRefusesAnOldGit(t *testing.T) {
	dir := tempDir(t)
	// Git 2.30 answers so.
	write(dir, "git", "#!/bin/sh\nprintf '%s\\n' --path-format=absolute .git .git sha1 false true /top\n")
	t.Setenv("PATH", dir)
	if _, err := Open(dir); !errors.Is(err, errOldGit) {
		t.Errorf("got %v", err)
	}
}

func TestMessages(t *testing.T) {
	r := create(t)
	commit(r, "one\n\nKey: 1", nil)
	second := commit(r, "two", nil)
	tip := commit(r, "commit three\n\nKey: 3", nil)
	for range 2 {
		found := must(r.Messages(tip, "^Key"))
		equalLists(t, "the messages", found, "one\n\nKey: 1\n", "commit three\n\nKey: 3\n")
		clear(found)
	}
	equalLists(t, "those of an earlier commit", must(r.Messages(second, "^Key")), "one\n\nKey: 1\n")
	equalLists(t, "those with another pattern", must(r.Messages(second, "^two")), "two\n")
}
