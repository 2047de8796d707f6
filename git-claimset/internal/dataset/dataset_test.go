package dataset

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/internal/fsutil"
)

func TestManifestRoundTripAndDifferences(t *testing.T) {
	a, b := canon.Sum([]byte("a")), canon.Sum([]byte("b"))
	m := Manifest{"plain": a, "two  spaces": a, "new\nline": b, `back\n`: b}
	if got := Parse(string(m.Bytes())); !maps.Equal(got, m) {
		t.Errorf("read back %v, want %v", got, m)
	}
	was, now := Manifest{"same": a, "gone": a, "edited": a}, Manifest{"same": a, "added": a, "edited": b}
	got := Parse(string(was.Blinded().Bytes())).BlindDifferences(now)
	if want := []string{`"added" is new`, `"edited" has changed`, "1 file missing"}; !slices.Equal(got, want) {
		t.Errorf("blinded: got %q, want %q", got, want)
	}
	got = was.Differences(now)
	if want := []string{`"added" is new`, `"edited" has changed`, `"gone" is missing`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnchangedFileIsNotReadAgain(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "x")
	if err := os.WriteFile(file, []byte("first"), 0o666); err != nil {
		t.Fatal(err)
	} else if fsutil.Stamp(file) == "" {
		t.Skip("this system has no reliable times of change")
	}
	synctest.Test(t, func(t *testing.T) {
		read := func(known Cache) (canon.Hash, Cache) {
			m, cache, err := Read(dir, known)
			if err != nil {
				t.Fatal(err)
			}
			return m["x"], cache
		}
		if _, cache := read(nil); len(cache) > 0 {
			t.Error("a file that may still be changing was cached")
		}
		time.Sleep(200 * 365 * 24 * time.Hour) // the bubble's clock starts in 2000
		_, cache := read(nil)
		cache["x"] = Cached{cache["x"].Stamp, "from the cache"}
		if got, _ := read(cache); got != "from the cache" {
			t.Errorf("an unchanged file gave %s", got)
		}
		if err := os.WriteFile(file, []byte("the second"), 0o666); err != nil {
			t.Fatal(err)
		}
		if got, _ := read(cache); got != canon.Sum([]byte("the second")) {
			t.Errorf("a changed file gave %s", got)
		}
	})
}
