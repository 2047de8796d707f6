// Claimset-bench measures git claimset against what a researcher would otherwise
// do. Each figure is a ratio of two times measured alternately in one run, so it
// depends less on the machine than a time does. Run it at the top of the source tree:
//
//	go run ./cmd/claimset-bench [--only WORD] [--pairs N] [--quick] [--spec-version V]
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

func main() {
	log.SetFlags(0)
	b := &bench{sizes: [3]int{100, 20_000, 200_000}, notes: 300, commits: 500}
	only := pflag.String("only", "", "measure only the work whose name holds this `WORD`")
	quick := pflag.Bool("quick", false, "use tiny records, to test the benchmark itself")
	pflag.StringVar(&b.program, "program", "", "the git-claimset to measure; by default one is built as install.sh would")
	pflag.StringVar(&b.released, "released", "", "the git-claimset of commit "+firstRelease+"; by default it is built")
	pflag.StringVar(&b.version, "spec-version", "0.21", "the version that the records are begun under")
	pflag.StringVar(&b.mlflow, "mlflow", "", "a `PYTHON` that can import mlflow")
	pflag.BoolVar(&b.keep, "keep", false, "leave the records behind, to profile on them")
	pflag.BoolVar(&b.processorTime, "processor-time", false, "compare processor time, for a busy machine")
	pflag.IntVar(&b.commits, "commits", b.commits, "the commits of the audited study; the long history has ten times as many")
	pflag.IntVar(&b.pairs, "pairs", 7, "how many times each side is measured")
	pflag.Parse()
	if *quick {
		b.sizes, b.notes, b.commits, b.pairs = [3]int{20, 60, 600}, 3, 3, 1
	}
	if err := b.run(*only); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(only string) (err error) {
	if b.dir, err = os.MkdirTemp("", "claimset-bench-"); err != nil {
		return err
	}
	if b.keep {
		log.Print("the records are in ", b.dir)
	} else {
		defer os.RemoveAll(b.dir)
	}
	if b.prepare(); b.err != nil {
		return b.err
	}
	fmt.Printf("%s\n\n| Work | Ours | Baseline | Ratio | Target |\n|---|---|---|---|---|\n", strings.TrimSpace(b.sh(b.dir, "git-claimset version; git version").output))
	for _, w := range benchmarks {
		if strings.Contains(w.name, only) {
			if w.measure(b); b.err != nil {
				return fmt.Errorf("%s: %w", w.name, b.err)
			}
		}
	}
	return nil
}
