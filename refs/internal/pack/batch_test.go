package pack

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestBatchSurvivesRepack has git repack run before any ref reaches the blobs.
func TestBatchSurvivesRepack(t *testing.T) {
	inEachFormat(t, func(t *testing.T, r repo) {
		write := func(owner string, texts ...string) {
			batch := r.NewBatch(owner)
			for _, text := range texts {
				if id, err := batch.Add(text); err != nil || id != r.BlobID(text) {
					t.Fatalf("got %s, %v; want %s", id, err, r.BlobID(text))
				}
			}
			r.check(batch.Flush())
		}
		ours := []string{"", "one", "", strings.Repeat("long\n", 5000), "one"}
		write("ours", ours...)
		write("ours", ours...) // as after a crash
		write("theirs", "other")
		file := filepath.Join(r.dir, "file")
		r.check(os.WriteFile(file, []byte("reachable"), 0o666))
		r.git("tag", "t", strings.TrimSpace(r.git("hash-object", "-w", file))) // with nothing to pack, git deletes nothing
		r.git("repack", "-adq")
		r.wantBlobs(append(ours, "other")...)

		r.check(r.Release("ours"))
		r.git("repack", "-adq")
		r.wantBlobs("other")
		if packs := r.packs(); len(packs) != 2 {
			t.Errorf("the packs are %v; want git's and the other owner's", packs)
		}
	})
}
