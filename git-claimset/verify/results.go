package verify

import (
	"errors"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
	"claimset/git-claimset/rules"
)

func holdsResults(e *event.Event, file string) bool {
	file = strings.TrimSuffix(file, event.Compressed)
	run := event.As[event.Run](e)
	return run != nil && (file == results.FileName || file == results.RowsFile && run.Results != nil)
}

// checkRows compares a run's rows file with the run's description of it (L36), and
// reports whether its results are known.
func (v *verifier) checkRows(r *record.Record, e *event.Event, intact map[string]bool) bool {
	run := event.As[event.Run](e)
	_, err := r.RowValues(e.ID)
	if err != nil && intact[run.Results.Path] {
		v.Fail(rules.Refuse(rules.L36, "%v", err).At(e))
	} else if err != nil && run.Label == event.Confirmatory {
		v.Warn(rules.L36, "not checked: the results of this confirmatory run, since %v", err).At(e)
	}
	return err == nil
}

// checkResults compares a run's results with its results file, so that a
// number typed in or dropped fails even when the chain was recomputed (L4).
func (v *verifier) checkResults(r *record.Record, e *event.Event, intact map[string]bool) {
	run := event.As[event.Run](e)
	recorded, complete := r.Candidates([]*event.Event{e})
	file := results.FileName
	if output := results.FileOf(run, r.Features.Compression || run.Results != nil); output != nil {
		file = output.Path
	} else if len(recorded) > 0 && run.Results == nil {
		file = event.As[event.Result](r.Get(recorded[0].ID)).Source
	}
	if !intact[file] {
		if (run.Output(file) != nil || run.Results != nil) && run.Label == event.Confirmatory {
			v.Warn(rules.L4, "the results of this confirmatory run could not be compared with its %s", file).At(e)
		}
		return
	}
	entries, err := v.readEntries(e, *run.Output(file))
	if err != nil {
		// A run is recorded without results if its file is too large or malformed.
		if len(recorded) > 0 {
			v.Fail(rules.Refuse(rules.L4, "its results cannot come from %s/%s: %v", record.RunDir(e.ID), file, err).At(e))
		} else if errors.Is(err, results.ErrTooLarge) && run.Label == event.Confirmatory {
			v.Warn(rules.L4, "this confirmatory run has no results, and its %s was not read: %v", file, err).At(e)
		}
		return
	}
	// Records from before the present form of results dropped their uncertainty.
	key := func(o *event.Observation) string {
		if run.Results != nil {
			o = new(results.AsRow(*o))
		}
		return fingerprint(o, r.Features.Variable)
	}
	places := map[string][]int{}
	for i := range entries {
		read := key(&entries[i].Observation)
		places[read] = append(places[read], i)
		if written := entries[i].AsWritten; written != entries[i].Observation && key(&written) != read {
			places[key(&written)] = append(places[key(&written)], i)
		}
	}
	used := make([]bool, len(entries))
	for _, c := range recorded {
		k := key(c.Observation)
		left := places[k]
		for len(left) > 0 && used[left[0]] {
			left = left[1:]
		}
		if places[k] = left; len(left) == 0 {
			v.Fail(rules.Refuse(rules.L4, "%s = %s is not in %s/%s: numbers come only from a run's own file", c.Label(), c.Value, record.RunDir(e.ID), file).At(r.Get(c.ID)))
			continue
		}
		used[left[0]] = true
	}
	for i, entry := range entries {
		if !used[i] && complete && mustBeRecorded(run, entry) && r.TestReading(e, &entry.Observation) != nil {
			v.Fail(rules.Refuse(rules.L4, "entry %d of %s (%s), which the plan's rule reads, has no result event or row", entry.Index, file, entry.Label()).At(e))
		}
	}
}

func (v *verifier) readEntries(run *event.Event, output event.File) ([]results.Entry, error) {
	data, err := results.ReadOutput(v.files, record.RunDir(run.ID), output)
	if err != nil {
		return nil, err
	}
	return results.Parse(data)
}

// mustBeRecorded reports whether the tool that made a run would have recorded an
// entry. This tool drops credentials; others do not read R's one-element lists.
func mustBeRecorded(run *event.Run, entry results.Entry) bool {
	ours := run.Environment != nil && run.Environment.Software.Get(event.ToolName) != ""
	return entry.Problem == "" && entry.Credential() == "" && (ours || results.Problem(&entry.AsWritten) == "")
}

func fingerprint(o *event.Observation, withUncertainty bool) string {
	parts := []canon.Value{o.Value, o.Unit, o.Interval, o.Conditions, ""}
	if withUncertainty {
		parts[4] = o.Uncertainty
	}
	var b strings.Builder
	b.WriteString(o.Name())
	for _, part := range parts {
		if b.WriteByte(0); !part.IsNull() && part != `""` {
			b.WriteString(strings.TrimSuffix(string(part.Canonical()), "{}"))
		}
	}
	return b.String()
}
