package git

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestWriteGrown grows a file by small and large steps, harms the memo and the
// pack in each way, and has git itself read every version back.
func TestWriteGrown(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			dir := t.TempDir()
			if out, err := exec.Command("git", "init", "-q", "--bare", "--object-format="+format, dir).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			r, err := Open(dir)
			if err != nil {
				t.Fatal(err)
			}
			defer r.Close()
			memo, random := filepath.Join(dir, "memo"), rand.New(rand.NewPCG(7, 7))
			versions, text := map[OID]string{}, ""
			grow := func(lines int) {
				t.Helper()
				had := len(text)
				var more strings.Builder
				for range lines {
					fmt.Fprintln(&more, random.Uint64())
				}
				text += more.String()
				id, err := r.WriteGrown(text, had, memo)
				if err != nil || id != r.BlobID(text) {
					t.Fatalf("got %s, %v; want %s", id, err, r.BlobID(text))
				}
				versions[id] = text
			}
			packs := func() []string {
				found, _ := filepath.Glob(filepath.Join(dir, "objects", "pack", "*.pack"))
				return found
			}
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}

			for _, lines := range []int{8000, 1, 1, 20, 3000, 1, 1, 300, 1} {
				grow(lines)
			}
			if n := len(packs()); n != 1 {
				t.Fatalf("%d packs, want 1", n)
			}
			stale, err := os.ReadFile(memo)
			must(err)
			for _, harm := range []func() error{
				func() error { return os.WriteFile(memo, stale, 0o666) },
				func() error {
					return os.WriteFile(memo, []byte(strings.Replace(string(stale), `"Size":1`, `"Size":2`, 1)), 0o666)
				},
				func() error { return os.Remove(memo) },
				func() error { return r.command("multi-pack-index", "write").Run() },
				func() error { return r.command("repack", "-qadk").Run() },
				func() error { text = "another file\n" + text; return nil },
			} {
				grow(1)
				must(harm())
				grow(1)
				grow(2)
			}

			must(r.command("fsck", "--strict", "--no-dangling").Run())
			for id, want := range versions {
				if got, err := r.Blob(id); err != nil || string(got) != want {
					t.Errorf("%s: read %d bytes, %v; want %d", id.Short(), len(got), err, len(want))
				}
			}
		})
	}
}
