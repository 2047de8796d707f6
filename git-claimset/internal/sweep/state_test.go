package sweep

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestRestartSavesFilesOfTheSameName(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	state, dir := cellState(t.TempDir()), t.TempDir()
	files := []string{filepath.Join(t.TempDir(), "out.json"), filepath.Join(t.TempDir(), "out.json")}
	check(state.start(dir, files))
	for _, file := range files {
		check(os.WriteFile(file, []byte(file), 0o666))
	}
	check(state.start(dir, files))

	saved, err := filepath.Glob(filepath.Join(dir, "interrupted-1", "*"))
	check(err)
	var texts []string
	for _, file := range saved {
		text, err := os.ReadFile(file)
		check(err)
		texts = append(texts, string(text))
	}
	if slices.Sort(texts); !slices.Equal(texts, files) {
		t.Errorf("%v hold %q, want %q", saved, texts, files)
	}
}
