package sweep

import (
	"errors"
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

func TestRestartRemembersResultsThatWereDeleted(t *testing.T) {
	for _, wrote := range []bool{true, false} {
		state, dir := cellState(t.TempDir()), t.TempDir()
		files := []string{filepath.Join(t.TempDir(), "out.json")}
		err := state.start(dir, files)
		if wrote {
			err = errors.Join(err, os.WriteFile(files[0], []byte("1"), 0o666))
		}
		if err := errors.Join(err, state.interrupt(dir, files), os.RemoveAll(files[0]), state.start(dir, files)); err != nil {
			t.Fatal(err)
		}
		if starts, err := state.starts(); err != nil || len(starts) != 2 || starts[1].HadResults != wrote {
			t.Errorf("wrote results: %v; got %v, %v", wrote, starts, err)
		}
	}
}
