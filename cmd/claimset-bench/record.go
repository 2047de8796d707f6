package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
	"claimset/refs/git"
)

const (
	studyDir = "claimset/" + labtest.Study
	logPath  = studyDir + "/lab/lab.jsonl"
	// perRun is how many results a run has; real ones have up to several hundred.
	perRun = 400
)

// study creates a project whose study has this many events, and returns its folder.
// Unless desk is set, the study is pushed to a bare remote beside the project.
func (b *bench) study(events int, desk bool) string { return b.studyOf(forge(b.version, events), desk) }

// studyOf is study for a given record.
func (b *bench) studyOf(l *labtest.Lab, desk bool) string {
	b.studies++
	project := filepath.Join(b.dir, strconv.Itoa(b.studies), "project")
	b.sh(b.dir, `git init -q "$1"; cd "$1"; git init -q --bare ../remote.git; git remote add origin "${1%/*}/remote.git"
		git-claimset setup --study "$2" --title Benchmark --desk; git add .; git commit -qm Begin; git push -q origin main`, project, labtest.Study)
	if b.err == nil {
		b.check(l.Write(filepath.Join(project, studyDir, "lab")))
	}
	// Amend the last commit, so that the forged log replaces the one from setup.
	b.sh(project, `git -C "$1" add -A; git -C "$1" commit -q --amend --no-verify --no-edit; rm -r .git/claimset; git gc -q`, studyDir)
	if !desk {
		b.sh(project, `git-claimset setup --study "$1" --remote origin`, labtest.Study)
	}
	return project
}

// commitNotes adds n notes to a project's study, whose record is l, each in a commit
// of its own. It writes the objects as the tool does, without starting it n times.
func (b *bench) commitNotes(project string, l *labtest.Lab, n int) error {
	// This process would otherwise take these from the user's own settings.
	b.sh(project, "git config commit.gpgSign false; git config user.name Researcher; git config user.email researcher@example.org")
	repo, err := git.Open(project)
	if err != nil {
		return err
	}
	defer repo.Close()
	tip, err := repo.Resolve("refs/heads/" + studyDir)
	if err != nil {
		return err
	}
	first, err := repo.Commit(tip)
	if err != nil {
		return err
	}
	var log strings.Builder
	log.WriteString(event.Lines(l.Main.Events))
	for i := range n {
		id, oldSize := event.ID("NT"+strconv.Itoa(i+1)), log.Len()
		log.WriteString(event.Lines([]*event.Event{l.Add(event.Header{ID: id}, `{"text": "One more observation."}`)}))
		blob, err := repo.WriteGrown(log.String(), oldSize, filepath.Join(project, "../memo"))
		if err != nil {
			return err
		}
		tree, err := repo.EditTree(first.Tree, git.Edits{"lab/lab.jsonl": {Mode: git.File, ID: blob}})
		if err != nil {
			return err
		}
		if tip, err = repo.WriteCommit(tree, []git.OID{tip}, "Note "+string(id)+"\n"); err != nil {
			return err
		}
		// Only the versions that a branch reaches are packed.
		if err := repo.SetRef("refs/heads/"+studyDir, tip); err != nil {
			return err
		}
	}
	b.sh(project, `git -C "$1" reset -q --hard`, studyDir)
	return nil
}

func (b *bench) features() event.Features {
	version, err := event.ParseVersion(b.version)
	b.check(err)
	return version.Features()
}

// forge returns a record shaped like real ones: a decided plan, and then runs
// whose results, of about 550 bytes a line, are nearly all of the events.
// Where results are rows, it has the same runs and results in a far shorter log.
func forge(version string, events int) *labtest.Lab {
	l := labtest.Begin(version)
	l.Add(event.Header{ID: "PL1"}, `{}`)
	l.Run(event.Header{ID: "RN1"}, `{}`, `[{"variable": "gain", "value": 2}]`)
	l.Add(event.Header{ID: "ST1"}, `{}`)
	random := rand.New(rand.NewPCG(1, 2))
	for n, left := 2, events-len(l.Main.Events); left > 0; n, left = n+1, left-perRun-1 {
		file := resultsFile(random, min(perRun, left-1))
		l.Run(event.Header{ID: event.ID("RN" + strconv.Itoa(n))}, `{"label": "exploratory", "plan": null, "plan_version": null}`, file)
	}
	return l
}

func resultsFile(random *rand.Rand, n int) string {
	entries := make([]string, n)
	for i := range entries {
		value := random.NormFloat64()
		entries[i] = fmt.Sprintf(`{"variable": "mean absolute error", "value": %v, "interval": {"level": 0.95, "lower": %v, "upper": %v}, "conditions": {"model": "m%d", "seed": %d}}`,
			value, value-random.Float64(), value+random.Float64(), i%8, i/8)
	}
	return "[" + strings.Join(entries, ",\n") + "]"
}
