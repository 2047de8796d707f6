package main

import (
	"crypto/sha1"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"claimset/git-claimset/labtest"
)

var benchmarks = []struct {
	name    string
	measure func(*bench)
}{
	{"note", (*bench).writing},
	{"read", (*bench).reading},
	{"verify", (*bench).verifying},
	{"pre-receive", (*bench).receiving},
	{"disk", (*bench).disk},
	{"run", (*bench).running},
	{"jobs", (*bench).sideBySide},
	{"table", (*bench).tabulating},
	{"open", (*bench).serving},
	{"audit", (*bench).auditing},
	{"history", (*bench).longHistory},
	{"released", (*bench).againstRelease},
	{"outputs", (*bench).manyOutputs},
	{"sweep", (*bench).manyCells},
	{"concerns", (*bench).concerns},
	{"libgit2", (*bench).builds},
}

const (
	note  = `git claimset note "One more observation."`
	chain = `"$PYTHON" "$HOME/chain.py" ` + logPath
	// byHand appends and commits with plain git, without the tool's hooks.
	byHand = `cd ` + studyDir + `; echo '{"note": "One more observation."}' >> lab/lab.jsonl; git add -A; git -c core.hooksPath=/dev/null commit -qm Note`
	push   = `; git -c core.hooksPath=/dev/null push -q origin HEAD`
)

func (b *bench) writing() {
	small, large := b.sizes[0], b.sizes[1]
	b.compare(fmt.Sprintf("`note` at a desk, %d events, against add and commit", large), b.timed(b.study(large, true), note), b.timed(b.study(large, true), byHand), 0.5)
	for _, c := range []struct {
		events int
		limit  float64
	}{{large, 0.8}, {small, 1.25}} {
		b.compare(fmt.Sprintf("`note` with push, %d events, against add, commit and push", c.events),
			b.timed(b.study(c.events, false), note), b.timed(b.study(c.events, false), byHand+push), c.limit)
	}
}

func (b *bench) reading() {
	project := b.study(b.sizes[1], false)
	result := "RS1"
	if b.features().Rows {
		result = "RN1.1"
	}
	for _, verb := range []string{"summary", "show " + result, "verdict PL1"} {
		b.compare(fmt.Sprintf("`%s`, %d events, against the chain check", verb, b.sizes[1]), b.timed(project, "git claimset "+verb), b.timed(project, chain), 0.1)
	}
}

func (b *bench) verifying() {
	const peak = `"$PYTHON" -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024), end="")' `
	const verify = "git claimset verify"
	large, huge := b.study(b.sizes[1], false), b.study(b.sizes[2], false)
	b.compare(fmt.Sprintf("`verify --no-files`, %d events, against the chain check", b.sizes[2]), b.timed(huge, verify+" --no-files"), b.timed(huge, chain), 0.2)
	memory, err := strconv.ParseFloat(b.sh(huge, peak+verify+" --no-files").output, 64)
	b.check(err)
	log := b.size(filepath.Join(huge, logPath))
	b.report("its peak memory, against the log's size", megabytes(memory), megabytes(log), memory/log, 3)
	b.compare(fmt.Sprintf("`verify`, %d events, against %d", b.sizes[2], b.sizes[1]), b.timed(huge, verify), b.timed(large, verify), 11)
}

// receiving times the hook alone, on a commit that the server has been sent but
// that no branch of it has yet.
func (b *bench) receiving() {
	project := b.study(b.sizes[1], false)
	remote := filepath.Join(project, "../remote.git")
	b.sh(project, note+`; git rev-parse "refs/heads/$1" > ../old; `+note+`; git claimset hooks install --server ../remote.git`, studyDir)
	b.sh(remote, `old=$(cat ../old); echo "$old $(git rev-parse "$1") $1" > ../update; git update-ref "$1" "$old"`, "refs/heads/"+studyDir)
	b.compare(fmt.Sprintf("pre-receive, one event on %d, against the chain check", b.sizes[1]),
		b.timed(remote, "GIT_DIR=. hooks/pre-receive < ../update"), b.timed(project, chain), 0.5)
}

func (b *bench) disk() {
	project := b.study(b.sizes[1], true)
	times := make([]time.Duration, b.notes)
	for i := range times {
		times[i] = b.sh(project, note).took
	}
	b.sh(project, "git fsck --strict --no-dangling")
	used, log := b.size(filepath.Join(project, ".git")), b.size(filepath.Join(project, logPath))
	b.report(fmt.Sprintf("`.git` after %d notes on %d events, against the log's size", b.notes, b.sizes[1]), megabytes(used), megabytes(log), used/log, 10)
	slowest, usual := slices.Max(times), median(times)
	b.report("the slowest of those notes, against the median", milliseconds(slowest), milliseconds(usual), float64(slowest)/float64(usual), 0)
}

func (b *bench) size(path string) (total float64) {
	b.check(filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			total += float64(info.Size())
		}
		return err
	}))
	return total
}

// sideBySide sweeps over cells that each use one core for a second.
func (b *bench) sideBySide() {
	const sweep = `git claimset run --jobs "$1" --each n=1..8 -- "$PYTHON" -c 'import time
while time.process_time() < 1: pass' {n}`
	project := b.study(b.sizes[0], false)
	b.compare("8 cells of a second with `--jobs 2`, against `--jobs 1`", b.timed(project, sweep, "2"), b.timed(project, sweep, "1"), 0.555)
}

func (b *bench) running() {
	// Each run starts from the same small record.
	withResults := func(n int) side {
		file := filepath.Join(b.dir, "results.json."+strconv.Itoa(n))
		b.write(file, resultsFile(rand.New(rand.NewPCG(3, 4)), n))
		return func() time.Duration {
			return b.sh(b.study(b.sizes[0], true), `git claimset run -- sh -c 'cp "$0" "$CLAIMSET_RESULTS"' "$1"`, file).took
		}
	}
	many := b.sizes[1]
	b.compare(fmt.Sprintf("a run with %d results, against %d", many, many/10), withResults(many), withResults(many/10), 11)
	if b.mlflow != "" {
		const logRun = `MLFLOW_DISABLE_TELEMETRY=true DO_NOT_TRACK=true MLFLOW_ALLOW_FILE_STORE=true MLFLOW_TRACKING_URI="file:$HOME/mlruns" "$1" -c 'import mlflow
with mlflow.start_run(): mlflow.log_metric("x", 1)'`
		project := b.study(b.sizes[0], false)
		b.compare("`run -- true` with push, against one MLflow run in a local store", b.timed(project, "git claimset run -- true"), b.timed(project, logRun, b.mlflow), 0)
	}
}

// longStudy has a commit for each of many notes, like a study written by an agent.
func (b *bench) longStudy() string {
	project := b.study(b.sizes[1], true)
	for range b.commits {
		b.sh(project, note)
	}
	b.sh(project, `git-claimset setup --study "$1" --remote origin`, labtest.Study)
	return project
}

func (b *bench) auditing() {
	project := b.longStudy()
	b.compare(fmt.Sprintf("`verify --remote`, %d commits on %d events, against `verify`", b.commits, b.sizes[1]),
		b.timed(project, "git claimset verify --remote"), b.timed(project, "git claimset verify"), 0)
}

// longHistory audits ten times as many commits, on a record that starts small.
func (b *bench) longHistory() {
	const audit = "git claimset verify --remote"
	l, commits := forge(b.version, b.sizes[0]), 10*b.commits
	project := b.studyOf(l, true)
	if b.err == nil {
		b.check(b.commitNotes(project, l, commits))
	}
	b.sh(project, `git gc -q; git-claimset setup --study "$1" --remote origin`, labtest.Study)
	b.compare(fmt.Sprintf("`verify --remote`, %d commits, against hashing every version of the log", commits), b.timed(project, audit), b.hashingVersions(project), 0.8)
	b.compare("the same with `--since`, 10 new commits, against the full audit", b.timed(project, audit+` --since "refs/heads/$1~10"`, studyDir), b.timed(project, audit), 0.1)
	since := strings.TrimSpace(b.sh(project, `git rev-parse "refs/heads/$1~10"`, studyDir).output)
	b.compare("`ci --since`, 10 new commits, against the full audit", b.timed(project, `git claimset ci --since $1`, since), b.timed(project, audit), 0.1)
}

// hashingVersions hashes each committed version of the log once, on one processor.
func (b *bench) hashingVersions(project string) side {
	const sizesOfVersions = `git rev-list --first-parent "refs/heads/$1" -- lab/lab.jsonl | sed 's|$|:lab/lab.jsonl|' | git cat-file --batch-check='%(objectsize)'`
	sizes := strings.Fields(b.sh(project, sizesOfVersions, studyDir).output)
	log, err := os.ReadFile(filepath.Join(project, logPath))
	b.check(err)
	return func() time.Duration {
		start := time.Now()
		for _, text := range sizes {
			size, err := strconv.Atoi(text)
			b.check(err)
			sha1.Sum(log[:min(size, len(log))])
		}
		return time.Since(start)
	}
}

func (b *bench) builds() {
	const build = `HOME=$2 go build -tags "$1" -o "$3" ./cmd/git-claimset`
	if b.sh(".", "pkg-config --exists 'libgit2 >= 1.5 libgit2 < 1.6' || echo absent").output != "" {
		return
	}
	withLibrary, portable := filepath.Join(b.dir, "libgit2"), filepath.Join(b.dir, "portable")
	b.sh(".", build, "libgit2", b.home, withLibrary)
	b.sh(".", build, "", b.home, portable)
	project := b.study(b.sizes[0], false)
	for range b.commits / 5 {
		b.sh(project, note)
	}
	for _, verb := range []string{"note Again", "summary", "verify --remote"} {
		b.compare(fmt.Sprintf("`%s` with libgit2, %d commits, against the portable build", strings.TrimSuffix(verb, " Again"), b.commits/5),
			b.timed(project, `"$1" `+verb, withLibrary), b.timed(project, `"$1" `+verb, portable), 0)
	}
}
