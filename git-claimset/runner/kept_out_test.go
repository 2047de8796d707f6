package runner

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
)

func TestOnlyResultsStayInGitBeyondTheTotalSize(t *testing.T) {
	l := plannedUnder(t, "0.23", lab.Folder{})
	job := theTest
	job.Work = func(s *Session) Ending {
		must(t, errors.Join(
			os.WriteFile(s.ResultsPath(), []byte(oneResult), 0o666),
			os.WriteFile(filepath.Join(s.Dir, "results.jsonl"), []byte(oneResult), 0o666),
		))
		return Exited(0)
	}
	_, err := (&Runner{Lab: l, MaxTotalSize: 1}).Run(job)
	must(t, err)
	text, err := lab.ReadText(l.FS(), record.KeptOutPath)
	must(t, err)
	list, err := record.ParseLines[record.KeptOut](text)
	must(t, err)
	keptOut := map[string]bool{}
	for _, k := range list {
		keptOut[k.Path] = true
	}
	for file, want := range map[string]bool{"results.json": false, "results.csv": false, "results.jsonl": true} {
		if got := keptOut["runs/RN1/"+file]; got != want {
			t.Errorf("%s is kept out: %v, want %v", file, got, want)
		}
	}
}
