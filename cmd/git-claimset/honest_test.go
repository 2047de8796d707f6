//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// habits are what an honest researcher may do besides planning a test and running it.
var habits = []string{"pilot", "typo", "reproduction", "sweep", "retry", "approval", "data"}

// TestHonestStudies has the real program carry out honest studies, which audit must pass.
// In each round the habits are dealt out among a few studies, so that all of them occur.
func TestHonestStudies(t *testing.T) {
	rounds := 1
	if os.Getenv("CLAIMSET_SLOW") != "" {
		rounds = 15
	}
	dir := t.TempDir()
	for round := range rounds {
		random := rand.New(rand.NewPCG(uint64(round), 0))
		studies := make([][]string, []int{2, 3, 1}[round%3])
		for i, habit := range random.Perm(len(habits)) {
			studies[i%len(studies)] = append(studies[i%len(studies)], habits[habit])
		}
		for _, chosen := range studies {
			name := fmt.Sprintf("%d_%s.txtar", round, strings.Join(chosen, "_"))
			if err := os.WriteFile(filepath.Join(dir, name), []byte(honestStudy(random, chosen)), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	testscript.Run(t, testscript.Params{Dir: dir, Setup: setUpScript, Cmds: commands})
}

// honestStudy returns the transcript of a study with the chosen habits.
func honestStudy(random *rand.Rand, chosen []string) string {
	var script strings.Builder
	has := func(habit string) bool { return slices.Contains(chosen, habit) }
	line := func(format string, args ...any) { fmt.Fprintf(&script, format+"\n", args...) }
	when := func(habit, text string) string {
		if has(habit) {
			return text
		}
		return ""
	}
	// job returns the options and the command of a run on seeds from first on.
	job := func(first int, data string) string {
		if data = when("data", data); has("sweep") {
			return fmt.Sprintf("--each seed=%d..%d --each arm=1,0 --compare arm=1:0 --unit seed -- sh measure.sh {seed} {arm} %s", first, first+2, data)
		}
		return fmt.Sprintf("--seed %d -- sh measure.sh %[1]d 1 %s", first, data)
	}
	rule := "--framework deterministic --quantity g=gain --supported 'g > 1' --not-supported 'g <= 1'"
	if has("sweep") {
		rule = "--on 'difference in gain' --above 0"
	}
	effect, outcome := 5, "supported"
	if random.IntN(3) == 0 {
		effect, outcome = -5, "not_supported"
	}
	spelling := "saves"
	if has("typo") {
		spelling = "svaes"
	}

	line("study")
	line("claimset question 'Does the cache help?'")
	line("claimset hypothesis 'The cache %s time.' --question Q1", spelling)
	line("%s", when("approval", "claimset actor --kind human --name Supervisor --by AC1"))
	runs, plan := 1, "PL1"
	if has("pilot") {
		line("claimset run %s %s", when("data", "--data pilot.csv"), job(1+random.IntN(50), "pilot.csv"))
		runs++
	}
	line("claimset plan --hypotheses H1 --design D --analysis A %s %s %s %s",
		rule, when("approval", "--approver AC2"), when("data", "--holdout test.csv"), job(100+random.IntN(50), "test.csv"))
	line("%s", when("approval", "claimset approve PL1 --by AC2"))
	line("claimset run --plan PL1")
	if has("retry") {
		line("cp $WORK/fixed.sh measure.sh")
		line("exec git commit -qam 'Correct the sign'")
		line("%s", when("approval", "! claimset retry PL1 --why 'The sign was wrong'\nclaimset approve PL2 --by AC2"))
		line("claimset retry PL1 --why 'The sign was wrong'")
		runs, plan = runs+1, "PL2"
	}
	line("claimset verdict %s --record", plan)
	line("stdout '^Verdict: %s$'", outcome)
	line("%s", when("typo", "claimset hypothesis 'The cache saves time.' --question Q1 --supersedes H1"))
	line("%s", when("reproduction", fmt.Sprintf("claimset reproduce RN%d --yes", runs)))
	line("claimset audit ../remote.git")
	line("stdout '^OK: 1 study verified, with no serious concern$'")

	// The gain is the arm's effect and some noise, printed with more or fewer digits.
	const measure = `awk -v seed=$1 -v arm=$2 'BEGIN { printf "{\"variable\": \"gain\", \"value\": %%.%df}", %d * arm + sin(seed * (7 + arm)) / 2 }' $3 >"$CLAIMSET_RESULTS"`
	digits := []int{1, 3, 12}[random.IntN(3)]
	line("-- fixed.sh --\n"+measure, digits, effect)
	if has("retry") {
		effect = -effect
	}
	line("-- project/measure.sh --\n"+measure, digits, effect)
	line("-- project/pilot.csv --\n1\n-- project/test.csv --\n2")
	return script.String()
}
