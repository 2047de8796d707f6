package runner

import (
	"os"
	"path/filepath"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
)

// keepOutAllButResults keeps the outputs of a run on private data out of git. It
// replaces any other reason, so that nothing later takes them for merely large.
func (f *freezer) keepOutAllButResults() error {
	others := 0
	for _, output := range f.Run.Outputs {
		if f.holdsOnlyResults(output) {
			continue
		}
		info, err := os.Stat(filepath.Join(f.to, output.Path))
		if err != nil {
			return err
		}
		f.KeptOut = slices.DeleteFunc(f.KeptOut, func(k record.KeptOut) bool { return k.Path == output.Path })
		f.KeptOut = append(f.KeptOut, record.KeptOut{Path: output.Path, Hash: output.Hash, Size: info.Size(), Reason: record.ReadPrivateData})
		others++
	}
	f.warn("the run read private data, so only its results are shared: %s hashed, and in this checkout only", prose.Count(others, "output"))
	return nil
}

// holdsOnlyResults reports whether an output shows nothing that the record's results do
// not. The command's own results file may have invalid entries, or further keys.
func (f *freezer) holdsOnlyResults(output event.File) bool {
	if f.Run.Results != nil && f.Run.Results.Path == output.Path {
		return true
	}
	if own := results.FileOf(&f.Run, f.Compress); own == nil || own.Path != output.Path {
		return false
	}
	data, err := results.ReadOutput(f.lab.FS(), f.frozenDir(), output)
	if err != nil {
		return false
	}
	entries, problems := f.readResults()
	parsed, err := results.ParseJSON(data)
	if err != nil || len(problems)+len(entryProblems(entries)) > 0 {
		return false
	}
	items := []canon.Value{parsed}
	if parsed.Kind() == canon.KindList {
		items = slices.Collect(parsed.Items())
	}
	return !slices.ContainsFunc(items, func(item canon.Value) bool { return len(canon.UnknownKeys[event.Observation](item)) > 0 })
}
