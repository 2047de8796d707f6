package rebuild

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"claimset/refs/git"
)

func output(name string, size int64) file {
	return file{path: "lab/runs/RN1/" + name, id: git.OID("id-of-" + name), size: size}
}

func describe(list []omission) (words []string) {
	for _, o := range list {
		var names []string
		for _, f := range o.files {
			names = append(names, path.Base(f.path))
		}
		for _, code := range o.code {
			names = append(names, string(code))
		}
		words = append(words, strings.Join(names, "+"))
	}
	return words
}

func TestTrialsLoseLeastFirst(t *testing.T) {
	all := omission{files: []file{output("results.json", 900), output("small", 1), output("large", 50)}, code: []git.OID{"code"}}
	got := describe(trials(all, "a secret in lab/runs/RN1/small"))
	if want := []string{"code", "small", "large"}; !slices.Equal(got[:len(want)], want) {
		t.Errorf("the trials begin %q, want %q", got, want)
	}
	if last, want := got[len(got)-1], "large+small+results.json+code"; last != want {
		t.Errorf("the last trial is %q, want %q", last, want)
	}
}

func TestLargeCommitNeedsFewTrials(t *testing.T) {
	var all omission
	for i := range 1000 {
		all.files = append(all.files, output(fmt.Sprint(i), 40<<20))
	}
	list := trials(all, "too large")
	if len(list) > 11 || len(list[0].files) != 500 || len(list[len(list)-1].files) != 1000 {
		t.Errorf("got %d trials, from %d to %d files", len(list), len(list[0].files), len(list[len(list)-1].files))
	}
}
