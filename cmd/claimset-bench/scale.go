package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
)

// firstRelease is the commit that everyday commands must stay as fast as.
const firstRelease = "0f34646"

// againstRelease gives each program a study of its own, which it has set up itself.
func (b *bench) againstRelease() {
	const build = `mkdir "$1"; git archive "$2" | tar -x -C "$1"; cd "$1"; HOME=$3 ./install.sh --prefix "$1"`
	prefix := filepath.Join(b.dir, "released")
	if b.released == "" {
		b.sh(".", build, prefix, firstRelease, b.home)
	} else {
		b.sh(".", `mkdir -p "$1/bin"; cp "$2" "$1/bin/git-claimset"`, prefix, b.released)
	}
	released := *b
	released.dir = prefix
	released.env = append(slices.Clip(b.env), "PATH="+filepath.Join(prefix, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	ours, theirs := b.study(b.sizes[0], false), released.study(b.sizes[0], false)
	for _, c := range []struct{ work, script string }{{"`summary`", "git claimset summary"}, {"`note` with push", note}} {
		baseline := func() time.Duration {
			defer func() { b.check(released.err) }()
			return released.sh(theirs, c.script).took
		}
		b.compare(fmt.Sprintf("%s, %d events, against commit %s", c.work, b.sizes[0], firstRelease), b.timed(ours, c.script), baseline, 1.05)
	}
}

// manyOutputs times neither side's writing of the files: each moves a folder into place.
func (b *bench) manyOutputs() {
	files := b.sizes[1] / 2
	withFiles := func(script string) side {
		return func() time.Duration {
			project := b.study(b.sizes[0], false)
			dir, random := filepath.Join(project, "../outputs"), rand.New(rand.NewPCG(7, 8))
			b.check(os.Mkdir(dir, 0o777))
			for i := range files {
				b.write(filepath.Join(dir, strconv.Itoa(i)+".json"), resultsFile(random, 2))
			}
			return b.sh(project, script, dir).took
		}
	}
	b.compare(fmt.Sprintf("a run with %d output files, against add, commit and push", files),
		withFiles(`git claimset run -- sh -c 'mv "$0" "$CLAIMSET_RUN_DIR"' "$1"`),
		withFiles(`cd `+studyDir+`; mv "$1" .; git add -A; git -c core.hooksPath=/dev/null -c gc.auto=0 commit -qm Outputs`+push), 1.5)
}

// manyCells starts the program true on both sides, not the shell's own.
func (b *bench) manyCells() {
	const loop = `for n in $(seq "$1"); do mkdir $n; "$2" > $n/stdout.txt 2> $n/stderr.txt; done`
	program, err := exec.LookPath("true")
	b.check(err)
	cells := strconv.Itoa(b.sizes[1] / 20)
	afresh := func(script string) side {
		return func() time.Duration { return b.sh(b.study(b.sizes[0], false), script, cells, program).took }
	}
	b.compare(fmt.Sprintf("a sweep of %s cells of `true`, against a shell loop", cells), afresh(`git claimset run --each "n=1..$1" -- "$2"`), afresh(loop), 3)
}

func (b *bench) concerns() {
	const summary = "git claimset summary"
	runs, plans := max(b.sizes[1]/10, 20), max(b.sizes[1]/400, 10)
	many, few := b.studyOf(forgeTests(b.version, runs, plans), false), b.studyOf(forgeTests(b.version, runs/10, plans/10), false)
	b.compare(fmt.Sprintf("`summary` with concerns, %d runs, against %d", runs, runs/10), b.timed(many, summary), b.timed(few, summary), 11)
	b.compare(fmt.Sprintf("`audit`, %d runs and %d plans, against `verify --remote`", runs, plans),
		b.timed(many, "git claimset audit"), b.timed(many, "git claimset verify --remote"), 1.3)
}

// forgeTests returns a record of decided plans. Before each, exploratory runs
// measured the variable that it tests, which gives every verdict a concern.
func forgeTests(version string, runs, plans int) *labtest.Lab {
	l := labtest.Begin(version)
	header := func(prefix string, n int) event.Header { return event.Header{ID: event.ID(prefix + strconv.Itoa(n))} }
	for run, plan := 1, 1; run <= runs; run++ {
		result := fmt.Sprintf(`[{"variable": "gain", "value": %d}]`, 2+run)
		if run < plan*runs/plans {
			l.Run(header("RN", run), fmt.Sprintf(`{"label": "exploratory", "plan": null, "plan_version": null, "command": ["explore", "%d"]}`, run), result)
			continue
		}
		l.Add(header("H", plan+1), `{}`)
		l.Add(header("PL", plan), fmt.Sprintf(`{"hypotheses": ["H%d"]}`, plan+1))
		l.Run(header("RN", run), fmt.Sprintf(`{"plan": "PL%d", "command": ["test", "%[1]d"]}`, plan), result)
		l.Add(header("ST", plan), fmt.Sprintf(`{"plan": "PL%d", "evidence": ["RN%d"], "target": "H%d"}`, plan, run, plan+1))
		plan++
	}
	return l
}
