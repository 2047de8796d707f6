package lab

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func add(by event.ID, body event.Body) func(*Tx) error {
	return func(tx *Tx) error {
		_, err := tx.Append(Draft{By: by, Body: body})
		return err
	}
}

// newLab returns a lab with the actor AC1.
func newLab(t *testing.T, version string) *Lab {
	l := At(t.TempDir())
	_, err := l.Write(func(tx *Tx) error {
		return errors.Join(
			tx.Begin(event.Init{LabSpecVersion: version, WorkingTitle: "A study"}),
			add(Self, &event.Actor{Kind: event.Human, Name: "Researcher"})(tx))
	})
	must(t, err)
	return l
}

// contents returns every file and folder under dir, with its content and time.
func contents(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var data []byte
		if !entry.IsDir() {
			data, err = os.ReadFile(path)
		}
		all[path] = info.ModTime().String() + string(data)
		return err
	}))
	return all
}

func TestReadOnlyLabWritesNothingAfterACrash(t *testing.T) {
	for name, c := range map[string]struct{ appended, questions int }{
		"before the append": {0, 0},
		"during the append": {40, 1},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, "0.21")
			texts, err := ReadTexts(l.FS())
			must(t, err)
			_, change, err := l.prepare(texts, add("AC1", &event.Question{Text: "Does it fit?"}))
			must(t, err)
			must(t, l.writeJournal(0, change))
			must(t, AppendTo(l.Path(record.MainLogPath), change.Writes[0].Text[:c.appended]))
			must(t, l.createLock(l.holderPath()))
			before := contents(t, l.Dir)

			l.ReadOnly = true
			logs, err := l.Load()
			must(t, err)
			if got := len(logs.View("").All(event.TypeQuestion)); got != c.questions {
				t.Errorf("read %d questions, want %d", got, c.questions)
			}
			if unfinished, err := l.Unfinished(); err != nil || len(unfinished) != 1 {
				t.Errorf("Unfinished = %v, %v; want one change", unfinished, err)
			}
			if _, err := l.Write(add("AC1", &event.Note{Text: "no"})); !errors.Is(err, ErrReadOnly) {
				t.Errorf("Write gave %v, want ErrReadOnly", err)
			}
			if !maps.Equal(before, contents(t, l.Dir)) {
				t.Error("the read-only lab changed its folder")
			}

			l.ReadOnly = false
			logs, err = l.Load()
			must(t, err)
			if logs.View("").Get("Q1") == nil || l.writeInProgress() {
				t.Error("a writable lab did not complete the write")
			}
		})
	}
}

// failingCommitter fails a number of commits, and then succeeds.
type failingCommitter struct {
	Folder
	failures int
}

var errCommit = errors.New("the signing key is locked")

func (k *failingCommitter) Commit([]*Change, Texts) error {
	if k.failures--; k.failures >= 0 {
		return errCommit
	}
	return nil
}

func TestWhenCommittedEitherCallsOrFails(t *testing.T) {
	l := newLab(t, "0.21")
	l.Keeper = &failingCommitter{failures: 2}
	_, err := l.Write(add("AC1", &event.Note{Text: "waits for its commit"}))
	must(t, err)
	for _, want := range []error{errCommit, nil} {
		called := false
		err := l.WhenCommitted(func(Texts) error { called = true; return nil })
		if !errors.Is(err, want) || called != (want == nil) {
			t.Errorf("got %v and called = %v, want %v", err, called, want)
		}
	}
}

func TestNextWriteRemovesHalfWrittenFiles(t *testing.T) {
	l := newLab(t, "0.21")
	texts, err := ReadTexts(l.FS())
	must(t, err)
	_, change, err := l.prepare(texts, func(tx *Tx) error { tx.Put("private/sources/SR1/text", []byte("whole")); return nil })
	must(t, err)
	must(t, l.writeJournal(0, change))
	halves := []string{l.Path("private/sources/SR1/" + TempPrefix + "1"), l.StatePath(journalDir, TempPrefix+"2")}
	for _, half := range halves {
		must(t, AppendTo(half, "who"))
	}
	_, err = l.Write(add("AC1", &event.Note{Text: "after"}))
	must(t, err)
	for _, half := range halves {
		if _, err := os.Stat(half); err == nil {
			t.Errorf("%s is still there", half)
		}
	}
}
