package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPagesAreCurrent(t *testing.T) {
	for name, want := range pages() {
		got, err := os.ReadFile(filepath.Join("..", "..", "..", "docs", name))
		if err != nil || string(got) != want {
			t.Errorf("docs/%s is out of date (read error: %v); run: go generate ./cmd/cli", name, err)
		}
	}
}

func TestTextIsNotMarkup(t *testing.T) {
	if got, want := plain(".so --a\n'b\\ é"), `\&.so \-\-a`+"\n"+`\(aqb\e \[u00E9]`; got != want {
		t.Errorf("roff: got %q, want %q", got, want)
	}
	if got, want := inline("--by <a> `p < 1`"), "`--by` \\<a> `p < 1`"; got != want {
		t.Errorf("markdown: got %q, want %q", got, want)
	}
}
