package demo

import (
	_ "embed"

	"claimset/git-claimset/event"
)

//go:embed measure.sh
var measure []byte

// A step is one thing that the demo explains and then does.
type step struct {
	comment  string
	commands []string // for sh, shown as they are typed
	// clone is the folder that the commands run in. The default is the researcher's.
	clone string
	// refusedBy is the rule that must refuse the commands, if any.
	refusedBy string
}

const (
	researcher = "researcher"
	colleague  = "colleague"
	forger     = "forger"
)

const plannedRun = `git claimset run --plan PL1 -- sh measure.sh held-out.txt`

func steps(version event.Version) []step {
	setup := `git claimset setup --study deltas --title "What git's deltas save"`
	if version != event.DefaultVersion {
		setup += " --spec-version " + version.String()
	}
	forgery, guard := `sed '/"id":"RS4"/s/"value":[0-9]*/"value":1/' lab/lab.jsonl >better && mv better lab/lab.jsonl`, "L1"
	if version.Features().Rows {
		forgery, guard = `sed '3s/,[0-9]*,/,1,/' lab/runs/RN2/results.csv >better && mv better lab/runs/RN2/results.csv`, "L13"
	}
	return []step{{
		comment: "A project with one script, and a remote that checks what is pushed to it.",
		commands: []string{
			`git init -q -b main`,
			`git init -q -b main --bare ../remote.git`,
			`git claimset hooks install --server ../remote.git`,
			`git remote add origin ../remote.git`,
		},
	}, {
		comment: "A study keeps its record on a branch of its own. Every command is a commit and a push.",
		commands: []string{
			setup,
			`git add . && git commit -q -m "Measure pack sizes" && git push -q origin main`,
			`git claimset actor --kind human --name Researcher`,
		},
	}, {
		comment: "Write down the question, and the answer you expect.",
		commands: []string{
			`git claimset question "How much space do deltas save on a slowly changing table?"`,
			`git claimset term "delta compression" --kind method \
    --definition "Storing a version of a file as its difference from another"`,
			`git claimset hypothesis "Deltas shrink the table's history to under half its size." --question Q1`,
		},
	}, {
		comment: "Try the script. A run without a plan is recorded as exploratory, and decides nothing.",
		commands: []string{
			`git claimset run --data pilot.txt -- sh measure.sh pilot.txt`,
		},
	}, {
		comment: "Fix the test in advance: what is measured, what would support H1 and what would refute it.",
		commands: []string{
			`git claimset plan --hypotheses H1 --studied TM1 --framework deterministic \
    --design "30 versions of a new random table" --holdout held-out.txt \
    --analysis "Compare the sizes of the two packs" \
    --choice "delta window|10, git's default|good-practice" \
    --quantity whole="pack size without deltas" \
    --quantity deltas="pack size with deltas" \
    --supported "deltas < whole / 2" --not-supported "deltas >= whole / 2"`,
		},
	}, {
		comment:   "The plan holds the hash of its data. If that file is swapped, the test is refused before its attempt is spent.",
		commands:  []string{`cp pilot.txt held-out.txt && ` + plannedRun},
		refusedBy: "L7",
	}, {
		comment: "Put the file back, and run the test. The numbers come from the script, and the verdict from the rule.",
		commands: []string{
			`git restore held-out.txt`,
			plannedRun,
			`git claimset verdict PL1 --record`,
		},
	}, {
		comment:   "A plan gets one attempt, so a test cannot be repeated until it comes out well.",
		commands:  []string{plannedRun},
		refusedBy: "L16",
	}, {
		comment: "Someone rewrites a result with plain git, in a clone without hooks. The server refuses it.",
		clone:   forger,
		commands: []string{
			`git clone -q -b claimset/deltas ../remote.git . &&
    ` + forgery + ` &&
    git commit -q -am "Improve the result" && git push -q`,
		},
		refusedBy: guard,
	}, {
		comment: "A colleague checks all of it from a fresh clone: the hash chain, the rules, the files and the pushes, and how each verdict came about.",
		clone:   colleague,
		commands: []string{
			`git clone -q ../remote.git .`,
			`git claimset verify --remote`,
			`git claimset audit`,
			`git claimset list`,
		},
	}, {
		comment: "The researcher drafts the paper from the record. What needs a person's judgement is listed, not guessed.",
		commands: []string{
			`git claimset export`,
			`git claimset export --check claimset/deltas/deltas.claimset.json`,
		},
	}, {
		comment:  "For a supervisor, the whole study is one page. Open it in a browser.",
		commands: []string{`git claimset page -o "$PWD/deltas.html"`},
	}}
}
