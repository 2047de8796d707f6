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
			p.addPrefix(r.BlobID(base[:size]), at, len(base), size)
			texts = append(texts, base[:size])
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
