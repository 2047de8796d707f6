package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"claimset/refs/git"
)

// A bench is one run of the benchmark. After its first error it does nothing more.
type bench struct {
	program, version, mlflow string
	released                 string
	sizes                    [3]int // of the small, the large and the huge record
	notes, commits, pairs    int
	processorTime            bool
	keep                     bool

	home    string // the user's own, where Go has its caches
	dir     string
	env     []string
	studies int
	err     error
}

// chainCheck is the baseline for reading: a minimal Python check of a log's hashes.
const chainCheck = `import hashlib, json, sys
def h(v):
    return "sha256:" + hashlib.sha256(json.dumps(v, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()).hexdigest()
want = "sha256:" + hashlib.sha256().hexdigest()
for n, raw in enumerate(open(sys.argv[1], "rb"), 1):
    e = json.loads(raw)
    assert h(e.pop("body")) == e["content_hash"] and (e["seq"], e["prev"]) == (n, want)
    want = h(e)
`

// prepare makes a clean environment, with the program and the baseline in it.
func (b *bench) prepare() {
	bin := filepath.Join(b.dir, "bin")
	b.env, b.home = os.Environ(), os.Getenv("HOME")
	if b.program == "" {
		b.sh(".", `./install.sh --prefix "$1"`, b.dir)
	} else {
		b.sh(".", `mkdir "$1" && cp "$2" "$1/git-claimset"`, bin, b.program)
	}
	// A version manager's shim would add its own time to the baseline.
	python := b.sh(".", `python3 -c 'import sys; print(sys.executable, end="")'`).output
	b.env = append(git.CleanEnv(b.env), "HOME="+b.dir, "GIT_CONFIG_NOSYSTEM=1", "CLAIMSET_ACTOR=AC2", "PYTHON="+python,
		"PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	b.write(filepath.Join(b.dir, "chain.py"), chainCheck)
	b.write(filepath.Join(b.dir, ".gitconfig"), "[user]\nname = Researcher\nemail = researcher@example.org\n[init]\ndefaultBranch = main\n")
}

func (b *bench) check(err error) { b.err = cmp.Or(b.err, err) }

func (b *bench) write(path, text string) { b.check(os.WriteFile(path, []byte(text), 0o666)) }

// A sample is one execution of a script.
type sample struct {
	took   time.Duration
	output string
}

func (b *bench) sh(dir, script string, args ...string) sample {
	if b.err != nil {
		return sample{}
	}
	cmd := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir, cmd.Env = dir, b.env
	start := time.Now()
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.err = fmt.Errorf("%s: %w\n%s", script, err, out)
	}
	if b.processorTime && err == nil {
		return sample{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), string(out)}
	}
	return sample{time.Since(start), string(out)}
}

// A side is one of the two things that are compared.
type side func() time.Duration

func (b *bench) timed(dir, script string, args ...string) side {
	return func() time.Duration { return b.sh(dir, script, args...).took }
}

// compare times both sides alternately, after one warm-up, and reports the medians. A
// limit of 0 means that there is no target.
func (b *bench) compare(work string, ours, baseline side, limit float64) {
	var mine, theirs []time.Duration
	var ratios []float64
	for i := range b.pairs + 1 {
		if x, y := ours(), baseline(); i > 0 {
			mine, theirs, ratios = append(mine, x), append(theirs, y), append(ratios, float64(x)/float64(y))
		}
	}
	b.report(work, milliseconds(median(mine)), milliseconds(median(theirs)), median(ratios), limit)
}

func (b *bench) report(work, ours, baseline string, ratio, limit float64) {
	target := fmt.Sprintf("at most %g", limit)
	switch {
	case b.err != nil:
		return
	case limit == 0:
		target = "none"
	case ratio > limit:
		target += ": missed"
	}
	fmt.Printf("| %s | %s | %s | %.2f | %s |\n", work, ours, baseline, ratio, target)
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%d ms", d.Milliseconds()) }

func megabytes(size float64) string { return fmt.Sprintf("%.1f MB", size/1e6) }
