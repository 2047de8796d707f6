package pack

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestDeltas writes deltas on both sides of each limit in their encoding, and
// compares the index with the one that git makes for the pack.
func TestDeltas(t *testing.T) {
	inEachFormat(t, func(t *testing.T, r repo) {
		noise := randomLines(rand.New(rand.NewPCG(1, 1)), 2000)
		base := noise + strings.Repeat("x", 1<<24)
		p, texts := new(builder), []string{base}
		at := p.add(r.BlobID(base), deflate(entryHeader(packedBlob, len(base)), []byte(base)))
		for _, c := range []struct{ keep, added int }{{0, 15}, {1, 127}, {1 << 16, 128}, {300, 0}, {5, 4 << 10}, {1 << 24, 1}} {
			text := base[:c.keep] + noise[:c.added]
			p.addDelta(r.BlobID(text), at, len(base), c.keep, noise[:c.added])
			texts = append(texts, text)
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
