package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
)

const (
	// The store is SQLite, which MLflow searches faster than its folder of files.
	withMLflow = `export MLFLOW_DISABLE_TELEMETRY=true DO_NOT_TRACK=true MLFLOW_TRACKING_URI="sqlite:///$HOME/mlflow.db"; `

	fillMLflow = `import json, sys
from mlflow import MlflowClient
from mlflow.entities import Metric, Param
client = MlflowClient()
for row in json.load(sys.stdin):
    run = client.create_run("0", run_name=row["run"]).info.run_id
    client.log_batch(run, [Metric(k, v, 0, 0) for k, v in row["results"].items()], [Param(k, str(v)) for k, v in row["parameters"].items()])`

	searchMLflow = `import mlflow
runs = mlflow.search_runs(["0"], order_by=["metrics.m0 DESC"])
print(len(runs), runs["tags.mlflow.runName"][0])`
)

// tabulating lists and sorts many small runs, as MLflow's search_runs does.
func (b *bench) tabulating() {
	if b.mlflow == "" {
		return
	}
	runs := b.sizes[1] / 10
	project := b.studyOf(forgeExploration(b.version, runs), true)
	const ours = "git claimset runs --sort m0"
	b.write(filepath.Join(b.dir, "fill.py"), fillMLflow)
	b.write(filepath.Join(b.dir, "search.py"), searchMLflow)
	b.sh(project, withMLflow+`git claimset runs --json | "$1" "$HOME/fill.py"`, b.mlflow)
	theirs := withMLflow + `"$1" "$HOME/search.py" 2>/dev/null`

	mine := b.sh(project, ours+` | awk 'NR == 2 { best = $1 } END { print NR - 1, best }'`).output
	if other := b.sh(project, theirs, b.mlflow).output; mine != other {
		b.check(fmt.Errorf("the number of runs and the best are %q, and in MLflow %q", mine, other))
	}
	b.compare(fmt.Sprintf("`runs --sort`, %d runs of 10 results, against MLflow's `search_runs`", runs), b.timed(project, ours), b.timed(project, theirs, b.mlflow), 0.1)
}

// forgeExploration returns a record of runs that each have three parameters and ten results.
func forgeExploration(version string, runs int) *labtest.Lab {
	l, random := labtest.Begin(version), rand.New(rand.NewPCG(5, 6))
	for n := 1; n <= runs; n++ {
		entries := make([]string, 10)
		for i := range entries {
			entries[i] = fmt.Sprintf(`{"variable": "m%d", "value": %v}`, i, random.Float64())
		}
		body := fmt.Sprintf(`{"label": "exploratory", "plan": null, "plan_version": null, "parameters": {"lr": %.3g, "depth": %d, "model": "m%d"}}`, random.Float64(), n%12, n%5)
		l.Run(event.Header{ID: event.ID(fmt.Sprint("RN", n))}, body, "["+strings.Join(entries, ",")+"]")
	}
	return l
}
