package pack

import (
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A repo is a bare repository, which the tests read with git itself.
type repo struct {
	Store
	t   *testing.T
	dir string
}

// inEachFormat runs a test in a SHA-1 and in a SHA-256 repository.
func inEachFormat(t *testing.T, test func(*testing.T, repo)) {
	for format, newHash := range map[string]func() hash.Hash{"sha1": sha1.New, "sha256": sha256.New} {
		t.Run(format, func(t *testing.T) {
			dir := t.TempDir()
			r := repo{Store{Dir: filepath.Join(dir, "objects"), NewHash: newHash}, t, dir}
			r.git("init", "-q", "--bare", "--object-format="+format)
			test(t, r)
		})
	}
}

func (r repo) git(args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("git", append([]string{"--git-dir", r.dir}, args...)...)
	cmd.Env, cmd.Stderr = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.dir, "GIT_CONFIG_NOSYSTEM=1"}, &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

func (r repo) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// wantBlobs checks the repository, and that git reads each text back.
func (r repo) wantBlobs(texts ...string) {
	r.t.Helper()
	r.git("fsck", "--strict", "--no-dangling")
	for i, want := range texts {
		if got := r.git("cat-file", "blob", r.BlobID(want)); got != want {
			r.t.Errorf("blob %d: git reads %d bytes that differ from the %d written", i, len(got), len(want))
		}
	}
}

func (r repo) packs() []string {
	found, err := filepath.Glob(r.packPath("*", ".pack"))
	r.check(err)
	return found
}

func randomLines(random *rand.Rand, n int) string {
	var text strings.Builder
	for range n {
		fmt.Fprintln(&text, random.Uint64())
	}
	return text.String()
}

// TestWriteGrown grows a file by small and large steps, disturbs the cache and
// the objects in each way, and has git read every version back.
func TestWriteGrown(t *testing.T) {
	inEachFormat(t, func(t *testing.T, r repo) {
		memo, random := filepath.Join(r.dir, "memo"), rand.New(rand.NewPCG(7, 7))
		var versions []string
		text := randomLines(random, 1000)
		grow := func(lines int) {
			t.Helper()
			text += randomLines(random, lines)
			id, err := r.WriteGrown(text, memo)
			if err != nil || id != r.BlobID(text) {
				t.Fatalf("got %s, %v; want %s", id, err, r.BlobID(text))
			}
			versions = append(versions, text)
		}
		for _, lines := range []int{1, 1, 0, 3000, 1} {
			grow(lines)
		}
		stale, err := os.ReadFile(memo)
		r.check(err)
		for _, disturb := range []func(){
			func() { r.check(os.WriteFile(memo, stale, 0o666)) },
			func() { r.check(os.WriteFile(memo, stale[:len(stale)/2], 0o666)) },
			func() { r.check(os.Remove(memo)) },
			func() { text = "another file\n" + text },
			func() { text = text[:100] },
			func() { // git compresses the last version in its own way
				file := filepath.Join(r.dir, "file")
				r.check(errors.Join(os.WriteFile(file, []byte(text), 0o666), os.Remove(r.loosePath(r.BlobID(text)))))
				r.git("hash-object", "-w", file)
			},
		} {
			grow(1)
			disturb()
			grow(300)
		}
		r.wantBlobs(versions...)
	})
}

// TestOnlyReachableVersionsArePacked checks what keeps git repack from deleting
// a version whose commit is still being made.
func TestOnlyReachableVersionsArePacked(t *testing.T) {
	inEachFormat(t, func(t *testing.T, r repo) {
		noise := make([]byte, packBytes/packCount) // which does not compress
		_, err := rand.NewChaCha8([32]byte{}).Read(noise)
		r.check(err)
		var versions, ids []string
		const reachable = 10
		r.ReachableLoose = func() ([]string, error) { return ids[:reachable], nil }
		for text := string(noise); len(ids) <= packCount; text += "line\n" {
			if n := len(r.packs()); n > 0 {
				t.Fatalf("%d packs after only %d versions", n, len(ids))
			}
			id, err := r.WriteGrown(text, filepath.Join(r.dir, "memo"))
			r.check(err)
			versions, ids = append(versions, text), append(ids, id)
		}
		for i, id := range ids {
			if _, err := os.Stat(r.loosePath(id)); (err == nil) != (i >= reachable) {
				t.Errorf("the loose object of version %d: %v", i, err)
			}
		}
		r.wantBlobs(versions...)
	})
}

func TestSuits(t *testing.T) {
	for _, c := range []struct {
		oldSize, newSize int
		want             bool
	}{
		{minGrown, minGrown + 1, true},
		{minGrown, maxGrown, true},
		{minGrown - 1, minGrown + 1, false},
		{minGrown, minGrown, false},
		{minGrown, maxGrown + 1, false},
	} {
		if got := Suits(c.oldSize, c.newSize); got != c.want {
			t.Errorf("Suits(%d, %d) = %t", c.oldSize, c.newSize, got)
		}
	}
}
