package qualitative

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
	"claimset/git-claimset/source"
)

// A Counter sets up runs in which this tool itself counts the codings.
type Counter struct {
	Lab fs.FS
	// Program is the command to run. It takes --counts, and calls Answer.
	Program []string
	// Version is the version of this tool.
	Version string
	// Asked are the counts of a job that has no plan.
	Asked canon.Map[Count]
}

// Job makes job a run of the counter.
func (c Counter) Job(job runner.Job) runner.Job {
	var counts canon.Map[Count]
	job.Parameters = canon.Object{{Key: "counter", Value: canon.Text("claimset " + c.Version)}}
	job.Prepare = func(view *record.Record, run *event.Run) (_ []runner.Input, err error) {
		counts, err = c.counts(view, run)
		run.Command = append(slices.Clip(c.Program), "--counts", canon.Marshal(counts).Sorted())
		return nil, err
	}
	job.Work = func(s *runner.Session) runner.Ending {
		codings := filepath.Join(s.Dir, CodingsFile)
		if _, err := os.Stat(codings); errors.Is(err, fs.ErrNotExist) {
			codings = ""
		}
		if err := Answer(counts, codings, s.ResultsPath(), s.Stdout); err != nil {
			return s.Fail(err)
		}
		return runner.Exited(0)
	}
	return job
}

// counts returns what is to be counted, by name, with each code under its first ID.
func (c Counter) counts(r *record.Record, run *event.Run) (canon.Map[Count], error) {
	if !r.Declared(Name) && !rules.ExtensionNamed(Name).Implied(r.Features) {
		return nil, rules.Refuse(rules.L30, "the record has no codes to count").Try("git claimset term --kind %s --include … defines one", codeKind)
	}
	counts := slices.Clone(c.Asked)
	if plan := run.Plan; plan != "" {
		body := record.Body[event.Plan](r, plan)
		if body == nil {
			return nil, rules.Refuse(rules.L12, "there is no plan %s to read", plan).Try("git claimset list --type plan")
		}
		if counts = Counts(body); len(counts) == 0 {
			return nil, rules.Refuse(rules.L15, "%s has no counts", plan).Try("git claimset run --plan %s runs your own analysis", plan)
		}
		// Refuse now, or the plan's only attempt is wasted.
		for _, q := range body.Quantities() {
			if !isCount(q.Value) && run.Label == event.Confirmatory && body.RunsNeeded() == 1 {
				return nil, rules.Refuse(rules.L15, "the quantity %s of %s is no count, so the counter cannot decide the plan", q.Key, plan).
					Try("git claimset run --plan %s runs your own analysis, which can read $%s", plan, CodingsVariable)
			}
		}
	}
	for i, entry := range counts {
		if err := c.check(r, entry.Value); err != nil {
			return nil, err
		}
		counts[i].Value.Codes = roots(r, entry.Value.Codes)
	}
	slices.SortFunc(counts, func(a, b canon.Entry[Count]) int { return strings.Compare(a.Key, b.Key) })
	return counts, nil
}

func (c Counter) check(r *record.Record, count Count) error {
	for _, id := range count.Codes {
		if !mayBeCode(r, id) {
			return errNoCode(id)
		}
	}
	if count.DistinctBy == "author" {
		if mixed := source.MixedSalts(c.Lab, r); mixed != nil {
			return mixed
		}
	}
	return nil
}

// A counted is an entry of the counter's results file.
type counted struct {
	Variable   string      `json:"variable"`
	Value      int         `json:"value"`
	N          *int        `json:"n,omitempty"`
	Conditions *conditions `json:"conditions,omitempty"`
}

type conditions struct {
	Unit       string   `json:"unit"`
	DistinctBy string   `json:"distinct_by"`
	Code       event.ID `json:"code,omitempty"`
}

// Answer tallies counts over the snapshot in the file codings, which is "" if
// nothing is coded. It prints the numbers, and writes them to the file results.
func Answer(counts canon.Map[Count], codings, results string, out io.Writer) error {
	snapshot := new(Snapshot)
	if codings != "" {
		data, err := os.ReadFile(codings)
		if err == nil {
			err = canon.Read(data, snapshot)
		}
		if err != nil {
			return fmt.Errorf("cannot read the codings: %w", err)
		}
	}
	var entries []counted
	for _, entry := range counts {
		count, t := entry.Value.WithDefaults(), snapshot.Tally(entry.Value)
		given := &conditions{Unit: count.Unit, DistinctBy: count.DistinctBy}
		if len(count.Codes) == 1 {
			given.Code = count.Codes[0]
		}
		entries = append(entries, counted{Variable(entry.Key), t.Value, &t.Units, given})
		if t.Missing > 0 {
			entries = append(entries, counted{Variable: Variable(entry.Key) + ", units not counted for want of " + count.DistinctBy, Value: t.Missing})
		}
	}
	for _, entry := range entries {
		if _, err := fmt.Fprintf(out, "%s = %d\n", entry.Variable, entry.Value); err != nil {
			return err
		}
	}
	return os.WriteFile(results, canon.Marshal(entries).Indented(1), 0o666)
}
