package git

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestWrittenObjectsAreGits(t *testing.T) {
	for _, option := range []string{"--object-format=sha1", "--object-format=sha256", "--shared=group"} {
		t.Run(option, func(t *testing.T) {
			r, edits := create(t, option), Edits{}
			for name, content := range map[string]string{"a.b": "", "a/x": "x", "a0": "\x00\xff", "é/\"q\"": "a\r\nb"} {
				write(r.Top, name, content)
				edits[name] = file(r, content)
				equal(t, "the ID of "+name, r.BlobID(content), edits[name].ID)
			}
			tip := commit(r, "files", edits)
			run(t, r.Top, "fsck", "--strict")
			run(t, r.Top, "add", ".")
			equal(t, "the tree", must(r.TreeOf(tip)), OID(run(t, r.Top, "write-tree")))
		})
	}
}

func TestWriteBlob(t *testing.T) {
	r := create(t, "--shared=group") // where git does the writing
	run(t, r.Top, "config", "core.autocrlf", "true")
	equal(t, "the content", string(must(r.Blob(file(r, "a\r\n").ID))), "a\r\n")

	for _, r := range []*Repo{r, create(t)} {
		if _, err := r.WriteBlob(strings.NewReader("grown"), 4); err == nil {
			t.Error("a file that changed its size was stored")
		}
		equalLists(t, "what is left behind", must(filepath.Glob(filepath.Join(r.GitDir, "objects", "tmp_*"))))
	}
}

func TestEditTree(t *testing.T) {
	r := create(t, "--bare")
	x := file(r, "x")
	before := must(r.EditTree("", Edits{"file": x, "deep/er/x": x}))
	for _, c := range []struct {
		edits Edits
		want  string
	}{
		{nil, "deep deep/er deep/er/x file"},
		{Edits{"deep/er/x": {}}, "file"},
		{Edits{"absent/x": {}, "file/x": {}}, "deep deep/er deep/er/x file"},
		{Edits{"deep": x, "file/x": x}, "deep file file/x"},
		{Edits{"deep": {}, "deep/y": x}, "deep deep/y file"},
		{Edits{"deep": x, "deep/er/x": {}}, "deep file"},
		{Edits{"deep": {}, "file": {}}, ""},
	} {
		listed := run(t, r.GitDir, "ls-tree", "-r", "-t", "--name-only", string(must(r.EditTree(before, c.edits))))
		equal(t, "the tree", strings.ReplaceAll(listed, "\n", " "), c.want)
	}
	for _, path := range []string{"a/.git/config", ".GIT. ", "git~1", "../x", "a//b", "a/."} {
		if _, err := r.EditTree(before, Edits{path: x}); err == nil {
			t.Errorf("%q was stored", path)
		}
	}
}

func TestWhoCommits(t *testing.T) {
	author := func(r *Repo) string {
		return run(t, r.GitDir, "log", "-1", "--format=%an", string(commit(r, "m", nil)))
	}
	equal(t, "the author", author(create(t)), "Researcher")

	r := create(t)
	run(t, r.Top, "config", "commit.gpgSign", "yes")
	run(t, r.Top, "config", "gpg.program", "false")
	r = openAt(t, r.Top)
	if _, err := r.WriteCommit(must(r.EditTree("", nil)), nil, "m"); err == nil || !strings.Contains(err.Error(), "sign") {
		t.Errorf("a commit that cannot be signed gives %v", err)
	}

	t.Setenv("HOME", t.TempDir())
	r = create(t)
	run(t, r.Top, "config", "user.useConfigOnly", "true")
	equal(t, "the author without an identity", author(r), "claimset")
}

func TestMoveRef(t *testing.T) {
	r := create(t)
	write(r.GitDir, "hooks/reference-transaction", "#!/bin/sh\nexit 1\n") // the project's hooks do not run
	first, second := commit(r, "first", nil), commit(r, "second", nil)
	const ref = "refs/claimset/a/kept"
	check(r.MoveRef(ref, "", first))
	for _, stale := range []OID{"", second} {
		if r.MoveRef(ref, stale, second) == nil {
			t.Errorf("the ref moved from %q, where it was not", stale)
		}
	}
	equal(t, ref, must(r.Refs("refs/claimset/*/kept"))[ref], first)

	write(r.GitDir, ref+".lock", "")
	crash := time.Now().Add(-time.Minute)
	check(os.Chtimes(filepath.Join(r.GitDir, ref+".lock"), crash, crash))
	check(r.SetRef(ref, second))
	equal(t, ref, must(r.Resolve(ref)), second)
}

func TestIndex(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		r := create(t, "--object-format="+format)
		x := file(r, "x")
		check(r.ResetIndex(commit(r, "files", Edits{"a": x, "kept": x})))
		check(r.Stage(Edits{"a": {}, "a/b c": x}))
		equal(t, "the index", run(t, r.Top, "ls-files"), "a/b c\nkept")
	}
}
