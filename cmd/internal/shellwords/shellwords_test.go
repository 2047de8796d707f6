package shellwords

import (
	"math/rand/v2"
	"slices"
	"testing"

	"claimset/git-claimset/event"
)

func TestSplitUndoesShellWords(t *testing.T) {
	r, pieces := rand.New(rand.NewPCG(1, 2)), []string{"a", " ", "'", `"`, `\`, "$x", "{a,b}", "*", "~", "\n", "#", "é", "=", "--", "`"}
	for range 500 {
		words := []string{"--"}
		for range r.IntN(4) {
			word := ""
			for range r.IntN(5) {
				word += pieces[r.IntN(len(pieces))]
			}
			words = append(words, word)
		}
		if got, err := Split(event.ShellWords(words...)); err != nil || !slices.Equal(got, words) {
			t.Fatalf("%q came back as %q, %v", words, got, err)
		}
	}
}

func TestSplit(t *testing.T) {
	want := []string{"./a", "{seed}", `b "c`, "*.csv", "d e"}
	if got, err := Split(`./a {seed} "b \"c" \` + "\n" + ` *.csv d\ e`); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, line := range []string{"", "a | b", "a > f", "a; b", "a && b", "X=1 a", "a $X", `a "$(b)"`, "a &", "a 'b"} {
		if words, err := Split(line); err == nil {
			t.Errorf("%q gave %q", line, words)
		}
	}
}
