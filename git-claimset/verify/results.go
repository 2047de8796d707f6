package verify

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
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
		for _, c := range recorded[:min(len(recorded), maxListed)] {
			v.Fail(rules.Refuse(rules.L4, "%s = %s is not in %s/%s, which gives no results: %v", c.Label(), c.Value, record.RunDir(e.ID), file, err).At(r.Get(c.ID)))
		}
		if len(recorded) == 0 && errors.Is(err, results.ErrTooLarge) && run.Label == event.Confirmatory {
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
	unmatched := map[string]int{} // how many recorded results have each key
	for _, c := range recorded {
		unmatched[key(c.Observation)]++
	}
	match := func(o *event.Observation) bool {
		k := key(o)
		if unmatched[k] == 0 {
			return false
		}
		unmatched[k]--
		return true
	}
	var dropped []results.Entry
	left := len(recorded)
	for entry := range entries {
		// Other tools record an entry as it was written, with R's one-element lists.
		if entry.AsWritten != entry.Observation && match(&entry.AsWritten) || match(&entry.Observation) {
			left--
		} else if len(dropped) < maxListed && complete && mustBeRecorded(run, entry) && r.TestReading(e, &entry.Observation) != nil {
			dropped = append(dropped, entry)
		}
	}
	var added []decision.Candidate // of equal results, the last are the extra ones
	for i := len(recorded) - 1; len(added) < min(left, maxListed); i-- {
		if match(recorded[i].Observation) {
			added = append(added, recorded[i])
		}
	}
	for _, c := range slices.Backward(added) {
		v.Fail(rules.Refuse(rules.L4, "%s = %s is not in %s/%s: numbers come only from a run's own file", c.Label(), c.Value, record.RunDir(e.ID), file).At(r.Get(c.ID)))
	}
	if left > maxListed {
		v.Fail(rules.Refuse(rules.L4, "%d more of its results are not in %s/%s", left-maxListed, record.RunDir(e.ID), file).At(e))
	}
	for _, entry := range dropped {
		v.Fail(rules.Refuse(rules.L4, "entry %d of %s (%s), which the plan's rule reads, has no result event or row", entry.Index, file, entry.Label()).At(e))
	}
}

// maxListed is how many of one run's mismatched results are reported one by one.
const maxListed = 100

func (v *verifier) readEntries(run *event.Event, output event.File) (iter.Seq[results.Entry], error) {
	data, err := results.ReadOutput(v.files, record.RunDir(run.ID), output)
	if err != nil {
		return nil, err
	}
	return results.ParseSeq(data)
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
