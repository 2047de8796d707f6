package pack

import (
	"crypto/sha1"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestDeltas writes deltas on both sides of each limit in their encoding, and
// compares the index with the one that git makes for the pack.
func TestDeltas(t *testing.T) {
	inEachFormat(t, func(t *testing.T, r repo) {
		base := randomLines(rand.New(rand.NewPCG(1, 1)), 2000)
		sizes := []int{1, 127, 128, 1 << 14}
		if r.NewHash().Size() == sha1.Size { // once is enough for what takes seconds
			base, sizes = base+strings.Repeat("x", 1<<24), append(sizes, 1<<24)
		}
		p, texts := new(builder), []string{base}
		at := p.add(r.BlobID(base), slices.Concat(entryHeader(packedBlob, len(base)), appendBlocks(zlibHeader(), base), zlibTrailer(base)))
		for _, size := range sizes {
			p.addDelta(r.BlobID(base[:size]), at, len(base), size, "")
			texts = append(texts, base[:size])
		}
		for _, size := range []int{1, 127, 128, 5000} {
			added := base[100:][:size]
			p.addDelta(r.BlobID(base[:50]+added), at, len(base), 50, added)
			texts = append(texts, base[:50]+added)
		}
		name, err := r.writePack(p)
		r.check(err)
		r.wantBlobs(texts...)

		byGit := filepath.Join(r.dir, "by-git.idx")
		r.git("index-pack", "-o", byGit, r.packPath(name, ".pack"))
		want, err := os.ReadFile(byGit)
		r.check(err)
		got, err := os.ReadFile(r.packPath(name, ".idx"))
		r.check(err)
		if string(got) != string(want) {
			t.Error("the index differs from git's")
		}
		if again, err := r.writePack(p); again != name || err != nil {
			t.Errorf("writing the pack again gives %s, %v; want %s", again, err, name)
		}
		if files, err := os.ReadDir(filepath.Join(r.Dir, "pack")); len(files) != 2 {
			t.Errorf("the folder holds %v, %v; want only the pack and its index", files, err)
		}
	})
}

// TestWriteDelta has git check and read the temporary pack.
func TestWriteDelta(t *testing.T) {
	inEachFormat(t, func(t *testing.T, r repo) {
		old := randomLines(rand.New(rand.NewPCG(2, 2)), 10_000)
		text := old + "one more line\n"
		dir, err := r.WriteDelta(Growth{ID: r.BlobID(text), Text: text, OldSize: len(old)})
		r.check(err)
		if len(r.packs()) > 0 {
			t.Error("the repository's own packs have changed")
		}
		r.check(os.WriteFile(filepath.Join(r.Dir, "info", "alternates"), []byte(dir+"\n"), 0o666))
		r.wantBlobs(old, text)
		if got := r.git("cat-file", "--batch-all-objects", "--batch-check=%(objectname) %(deltabase)"); !strings.Contains(got, r.BlobID(text)+" "+r.BlobID(old)) {
			t.Errorf("the new version is no delta against the old:\n%s", got)
		}
	})
}
