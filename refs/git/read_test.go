package git

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// These tests read through the reader of the build, so both readers pass the
// same ones: go test, and go test -tags libgit2.

const inProcess = Backend == "libgit2"

var largeLog = strings.Repeat("an event of the log\n", 20_000)

// A history is three commits on main, of which the last has code as a further parent.
type history struct{ root, middle, tip, code OID }

func makeHistory(r *Repo) (h history) {
	one, two := file(r, "one"), file(r, "two")
	h.code = must(r.WriteCommit(must(r.EditTree("", nil)), nil, "code"))
	h.root = commit(r, "root", Edits{"lab/log": one})
	h.middle = commit(r, "middle", Edits{
		"a": one, "a.b": one, "Case": one, "folder/x": one, "kept/x": one, "link": one, "tool": one, "module": {Mode: Gitlink, ID: h.root},
	})
	h.tip = commit(r, "tip é\n\nwhy", Edits{
		"a": {}, "a/x": two, "a.b": two, "Case": {}, "case": one, "folder/x": {}, "folder": two, "link": {Mode: Symlink, ID: one.ID},
		"tool": {Mode: Executable, ID: one.ID}, "module": {Mode: Gitlink, ID: h.code},
		"lab/log": file(r, largeLog), "lab/empty": file(r, ""), "lab/runs/é \"1\"\n": two,
	}, h.code)
	return h
}

func TestReader(t *testing.T) {
	origin := create(t, "--bare")
	h := makeHistory(origin)
	run(t, origin.GitDir, "config", "uploadpack.allowFilter", "true")
	plain := func(t *testing.T, steps ...string) *Repo {
		r := clone(t, origin, "--no-checkout")
		for _, step := range steps {
			run(t, r.Top, strings.Fields(step)...)
		}
		return r
	}
	for _, c := range []struct {
		name     string
		needsGit bool
		open     func(*testing.T) (*Repo, history)
	}{
		{"loose and bare", false, func(t *testing.T) (*Repo, history) { return openAt(t, origin.GitDir), h }},
		{"packed", false, func(t *testing.T) (*Repo, history) { return plain(t, "gc -q"), h }},
		{"set to overlook changes", false, func(t *testing.T) (*Repo, history) {
			return plain(t, "config core.fileMode false", "config core.symlinks false", "config core.ignoreCase true", "config diff.ignoreSubmodules all"), h
		}},
		{"replace refs and grafts", false, func(t *testing.T) (*Repo, history) {
			r := plain(t, fmt.Sprintf("replace %s %s", h.middle, h.code), fmt.Sprintf("replace %s %s", origin.BlobID("one"), origin.BlobID("two")))
			write(r.GitDir, "info/grafts", string(h.tip)+"\n")
			return r, h
		}},
		{"linked checkout", false, func(t *testing.T) (*Repo, history) {
			r := plain(t, "update-ref --no-deref HEAD "+string(h.root), "worktree add -q --no-checkout linked main")
			return openAt(t, filepath.Join(r.Top, "linked")), h
		}},
		{"borrowed objects", false, func(t *testing.T) (*Repo, history) {
			return clone(t, origin, "--bare", "--reference", origin.GitDir), h
		}},
		{"partial", true, func(t *testing.T) (*Repo, history) { return clone(t, origin, "--bare", "--filter=tree:0"), h }},
		{"in a namespace", true, func(t *testing.T) (*Repo, history) {
			t.Setenv("GIT_NAMESPACE", "other")
			return openAt(t, origin.GitDir), h
		}},
		{"format extension", true, func(t *testing.T) (*Repo, history) {
			return plain(t, "config core.repositoryFormatVersion 1", "config extensions.preciousObjects true"), h
		}},
		{"SHA-256", true, func(t *testing.T) (*Repo, history) {
			r := create(t, "--object-format=sha256")
			return r, makeHistory(r)
		}},
		{"reftable", true, func(t *testing.T) (*Repo, history) {
			if exec.Command("git", "init", "--ref-format=reftable", t.TempDir()).Run() != nil {
				t.Skip("reftable needs git 2.45")
			}
			r := create(t, "--ref-format=reftable")
			return r, makeHistory(r)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, h := c.open(t)
			readsCommits(t, r, h)
			readsTrees(t, r, h)
			equal(t, "whether git was asked", askedGit(r), c.needsGit || !inProcess)
			equal(t, "whether the log is whole", string(must(fs.ReadFile(must(r.FS(h.tip, "lab")), "log"))) == largeLog, true)
			equal(t, "whether git was asked for a large file", askedGit(r), true)
			readsNothingElse(t, r, h)
		})
	}
}

func readsCommits(t *testing.T, r *Repo, h history) {
	for _, revision := range []string{"HEAD", "refs/heads/main", string(h.tip)} {
		equal(t, revision, must(r.Resolve(revision)), h.tip)
	}
	c := must(r.Commit(h.tip))
	equal(t, "the message", c.Message, "tip é\n\nwhy\n")
	equal(t, "the subject", c.Subject(), "tip é")
	equalLists(t, "the parents", c.Parents, h.middle, h.code)
	equal(t, "the tree and time", fmt.Sprint(c.Tree, " ", c.Time.Unix()), must(r.command("log", "-1", "--format=%T %ct").Text()))
	for base, want := range map[OID]string{h.tip: "true", h.root: "true middle tip é", h.code: "false root middle tip é"} {
		commits, onLine, err := r.Since(base, h.tip)
		check(err)
		got := fmt.Sprint(onLine)
		for _, c := range commits {
			got += " " + c.Subject()
		}
		equal(t, "the line since "+base.Short(), got, want)
	}
	equal(t, "whether the tip reaches the code", must(r.Reaches(h.tip, h.code)), true)
	equal(t, "whether the code reaches the tip", must(r.Reaches(h.code, h.tip)), false)
}

func readsTrees(t *testing.T, r *Repo, h history) {
	tree := must(r.TreeOf(h.tip))
	var names []string
	for _, e := range must(r.Tree(tree)) {
		names = append(names, e.Name)
	}
	equalLists(t, "the top folder", names, "a.b", "a", "case", "folder", "kept", "lab", "link", "module", "tool")
	for path, want := range map[string]string{"kept/x": "one", "a/x": "two", "lab/empty": "", "tool/x": "", "absent": ""} {
		equal(t, path, string(must(r.Blob(must(r.Entry(tree, path)).ID))), want)
	}
	for _, pair := range [][2]OID{{h.middle, h.tip}, {h.tip, h.middle}, {"", h.tip}, {h.tip, ""}, {h.tip, h.tip}} {
		found := must(r.Diff(pair[0], pair[1]))
		for i := range pair {
			if pair[i] == "" {
				pair[i] = h.code // which has no files
			}
		}
		equalLists(t, "the difference", found, diffTree(r, pair[0], pair[1])...)
	}
}

// diffTree returns what git diff-tree makes of two commits.
func diffTree(r *Repo, from, to OID) (found []Difference) {
	fields := must(r.command("diff-tree", "-r", "-z", "--ignore-submodules=none", string(from), string(to)).Fields())
	for ; len(fields) > 0; fields = fields[2:] {
		d := Difference{Path: fields[1]}
		must(fmt.Sscanf(fields[0], ":%o %o %s %s", &d.Old.Mode, &d.New.Mode, &d.Old.ID, &d.New.ID))
		for _, e := range []*Entry{&d.Old, &d.New} {
			if e.ID = ParseOID(string(e.ID)); e.ID != "" {
				e.Name = d.Path[strings.LastIndexByte(d.Path, '/')+1:]
			}
		}
		found = append(found, d)
	}
	return found
}

func readsNothingElse(t *testing.T, r *Repo, h history) {
	tree := must(r.TreeOf(h.tip))
	for revision, want := range map[string]OID{
		"main~2": h.root, "main^2": h.code, h.middle.Short(): h.middle,
		"refs/heads/absent": "", "refs/heads/../../HEAD": "", string(tree): "", "": "", "HEAD\nHEAD": "",
	} {
		equal(t, fmt.Sprintf("%q", revision), must(r.Resolve(revision)), want)
	}
	_, absent := r.Blob(r.BlobID("never written"))
	_, noCommit := r.Commit(tree)
	_, noTree := r.Tree(h.tip)
	_, noBlob := r.Blob(tree)
	for _, err := range []error{absent, noCommit, noTree, noBlob} {
		if !errors.Is(err, ErrMissing) {
			t.Errorf("got %v, want ErrMissing", err)
		}
	}
	r.Close()
	equal(t, "HEAD after Close", must(r.Resolve("HEAD")), h.tip)
}

func TestShallowHistoryEnds(t *testing.T) {
	origin := create(t, "--bare")
	h := makeHistory(origin)
	commits, onLine, err := clone(t, origin, "--bare", "--depth=2").Since(h.root, h.tip)
	if len(commits) != 2 || onLine || err != nil {
		t.Errorf("got %d commits, %t, %v; want the two that were fetched", len(commits), onLine, err)
	}
}

func TestReaderSeesLaterChanges(t *testing.T) {
	origin := create(t, "--bare")
	first := commit(origin, "first", nil)
	r := clone(t, origin)
	const ref = "refs/remotes/origin/main"
	equal(t, ref, must(r.Resolve(ref)), first)
	second := commit(origin, "second", Edits{"new": file(origin, "new")})
	run(t, r.Top, "fetch", "-q")
	run(t, r.Top, "tag", "-a", "-m", "paper", "paper", ref)
	run(t, r.Top, "gc", "-q", "--prune=now")
	equal(t, ref, must(r.Resolve(ref)), second)
	equal(t, "the tag", must(r.Resolve("refs/tags/paper")), second)
	equal(t, "the number of new files", len(must(r.Diff(first, second))), 1)
}

func TestTreesThatGitWouldNotWrite(t *testing.T) {
	r := create(t, "--bare")
	one, two := file(r, "one").ID, file(r, "two").ID
	store := func(entries ...Entry) OID {
		var data string
		for _, e := range entries {
			data += fmt.Sprintf("%o %s\x00%s", e.Mode, e.Name, must(hex.DecodeString(string(e.ID))))
		}
		return must(r.writeObject("tree", strings.NewReader(data), int64(len(data))))
	}
	a, b := Entry{"a", File, one}, Entry{"b", File, one}
	lab := func(entries ...Entry) Entry { return Entry{"lab", Dir, store(entries...)} }
	before := store(lab(a, b))
	for name, tree := range map[string]OID{"a file": store(lab(a, Entry{"a", File, two}, b)), "a folder": store(lab(a), lab(b))} {
		if _, err := r.reader().Diff(before, tree); err == nil || !strings.Contains(err.Error(), "twice") {
			t.Errorf("%s that is there twice gives %v", name, err)
		}
	}
	equal(t, "the changes from reordering", len(must(r.reader().Diff(before, store(lab(b, a))))), 0)
	equal(t, "the changes from slashes in names", len(must(r.reader().Diff(before, store(Entry{"lab/a", File, one}, Entry{"lab/b", File, one})))), 4)
	equal(t, "the changes from an old mode", len(must(r.reader().Diff(before, store(lab(a, Entry{"b", 0o100664, one}))))), 1)
	if _, err := r.Tree(must(r.writeObject("tree", strings.NewReader("100644 a\x00short"), 14))); err == nil {
		t.Error("a tree that is cut short was read")
	}
}

func TestQuarantinedObjects(t *testing.T) {
	for _, options := range [][]string{{"--bare"}, {"--initial-branch=other"}} {
		server, r := create(t, options...), create(t)
		write(server.GitDir, "hooks/pre-receive", fmt.Sprintf("#!/bin/sh\n%s=1 exec '%s'\n", asHook, must(os.Executable())))
		for _, content := range []string{"first", "second"} {
			commit(r, content, Edits{"lab/log": file(r, content)})
			said := run(t, r.Top, "push", "-q", server.GitDir, "main")
			equal(t, "what the hook read", strings.Join(strings.Fields(said), " "), fmt.Sprintf("remote: lab/log=%s remote: asked git: %t", content, !inProcess))
		}
	}
}

// A hook's variables may name another repository than the one it stands in.
func TestInheritedRepository(t *testing.T) {
	here, named := create(t), create(t, "--bare")
	ours, theirs := commit(here, "here", nil), commit(named, "named", nil)
	t.Chdir(here.Top)
	t.Setenv("GIT_DIR", named.GitDir)
	inherited := must(OpenInherited("."))
	defer inherited.Close()
	equal(t, "the inherited HEAD", must(inherited.Resolve("HEAD")), theirs)
	equal(t, "the folder's own HEAD", must(openAt(t, ".").Resolve("HEAD")), ours)
}

func TestFS(t *testing.T) {
	r := create(t, "--bare")
	log := file(r, "log")
	tip := commit(r, "files", Edits{"lab/log": log, "lab/a.b": log, "lab/a/x": log, "lab/a/y": file(r, ""), "link": {Mode: Symlink, ID: file(r, "lab").ID}})
	if err := fstest.TestFS(must(r.FS(tip, "lab")), "log", "a.b", "a/x", "a/y"); err != nil {
		t.Error(err)
	}
	for dir, name := range map[string]string{".": "link/log", "link": "log", "absent": "log"} {
		if _, err := fs.ReadFile(must(r.FS(tip, dir)), name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s in %s gives %v", name, dir, err)
		}
	}
	equalLists(t, "the sizes", []int64{must(r.Sizes([]OID{log.ID}))[log.ID]}, 3)
	if _, err := r.Sizes([]OID{r.BlobID("never written")}); !errors.Is(err, ErrMissing) {
		t.Errorf("the size of nothing gives %v", err)
	}
}

// BenchmarkReader reads a study of 300 runs with git, as the baseline, and with
// the reader of the build.
func BenchmarkReader(b *testing.B) {
	r, log := create(b, "--bare"), ""
	for i := range 300 {
		log += strings.Repeat(fmt.Sprintf("%s\n", r.BlobID(log)), 100)
		commit(r, "run", Edits{"lab/log": file(r, log), fmt.Sprintf("lab/runs/RN%d/out", i): file(r, fmt.Sprint(i))})
	}
	run(b, r.GitDir, "gc", "-q")
	for _, job := range []struct {
		name string
		do   func(*Commit)
	}{
		{"commits", func(*Commit) {}},
		{"changes", func(c *Commit) { must(r.Diff(c.Parent(), c.ID)) }},
		{"logs", func(c *Commit) { must(r.Blob(must(r.Entry(c.Tree, "lab/log")).ID)) }},
	} {
		for _, name := range []string{"git", Backend} {
			b.Run(job.name+"/"+name, func(b *testing.B) {
				for b.Loop() {
					if r.Close(); name == "git" {
						r.objects = r.catFile()
					}
					for c, err := range r.FirstParents(must(r.Resolve("HEAD"))) {
						job.do(must(c, err))
					}
				}
			})
		}
	}
}
