package runner

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
)

// An output that is kept out of git is still hashed and listed in its run, but
// only this checkout has the file.

func (f *freezer) oversized(size int64) bool { return f.MaxFileSize > 0 && size > f.MaxFileSize }

// keepOut keeps an output out of git if it is too large, is private, or reason is set.
func (f *freezer) keepOut(output event.File, size int64, reason string) {
	if f.oversized(size) {
		reason = record.LargerThan + prose.Megabytes(f.MaxFileSize)
	} else if slices.Contains(f.Private, output.Hash) {
		reason = "it is a copy of a private file"
	}
	if reason != "" {
		f.KeptOut = append(f.KeptOut, record.KeptOut{Path: output.Path, Hash: output.Hash, Size: size, Reason: reason})
	}
}

// keepOutUnpushable keeps out of git the outputs for which a host would decline the
// run's commit, and with it every later one.
func (f *freezer) keepOutUnpushable() error {
	keptOut := map[string]bool{}
	for _, k := range f.KeptOut {
		keptOut[k.Path] = true
	}
	var rest []record.KeptOut
	var total int64
	for _, output := range f.Run.Outputs {
		if keptOut[output.Path] {
			continue
		}
		k := record.KeptOut{Path: output.Path, Hash: output.Hash, Size: f.sizes[output.Hash]}
		if bad, err := f.malformedAttributes(k); err != nil {
			return err
		} else if bad {
			k.Reason = "git fsck rejects it as a .gitattributes file"
			f.KeptOut = append(f.KeptOut, k)
		} else {
			rest, total = append(rest, k), total+k.Size
		}
	}
	if f.MaxTotalSize <= 0 || total <= f.MaxTotalSize {
		return nil
	}
	slices.SortStableFunc(rest, func(a, b record.KeptOut) int { return cmp.Compare(b.Size, a.Size) })
	for _, k := range rest {
		if total > f.MaxTotalSize && !f.isResultsFile(k.Path) && !f.isRowsFile(k.Path) { // verdicts are checked against these
			k.Reason = "the outputs together are larger than " + prose.Megabytes(f.MaxTotalSize)
			k.OverTotal = true
			f.KeptOut, total = append(f.KeptOut, k), total-k.Size
		}
	}
	return nil
}

// Git's limits on a .gitattributes file.
const maxAttributesLine, maxAttributesSize = 2047, 100 << 20

// malformedAttributes reports whether an output is in a folder called
// .gitattributes, or is such a file and beyond git's limits.
func (f *freezer) malformedAttributes(output record.KeptOut) (bool, error) {
	names := strings.Split(output.Path, "/")
	i := slices.IndexFunc(names, func(name string) bool { return takenFor(name, ".gitattributes", "gitatt~1", "gi7d29~1") })
	if i < 0 || i < len(names)-1 || output.Size > maxAttributesSize {
		return i >= 0, nil
	}
	data, err := os.ReadFile(filepath.Join(f.to, output.Path))
	for line := range bytes.SplitSeq(data, []byte("\n")) {
		if len(line) > maxAttributesLine {
			return true, nil
		}
	}
	return false, err
}

// keepOutAllButResults keeps the outputs of a run on private data out of git. This
// reason replaces any other, or an output that is also large would be uploaded to Git LFS.
func (f *freezer) keepOutAllButResults() {
	others := slices.DeleteFunc(slices.Clone(f.Run.Outputs), f.holdsOnlyResults)
	private := map[string]bool{}
	for _, output := range others {
		private[output.Path] = true
	}
	f.KeptOut = slices.DeleteFunc(f.KeptOut, func(k record.KeptOut) bool { return private[k.Path] })
	for _, output := range others {
		f.KeptOut = append(f.KeptOut, record.KeptOut{Path: output.Path, Hash: output.Hash, Size: f.sizes[output.Hash], Reason: record.ReadPrivateData})
	}
	f.warn("the run read private data, so only its results are shared: %s hashed, and in this checkout only", prose.Count(len(others), "output"))
}

// holdsOnlyResults reports whether an output shows nothing that the record's results do
// not. The command's own results file may have invalid entries, or further keys.
func (f *freezer) holdsOnlyResults(output event.File) bool {
	if f.isRowsFile(output.Path) {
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

// warnOfKeptOut names the outputs that are kept out of git. Those of a run on
// private data have one warning together.
func (f *freezer) warnOfKeptOut() {
	for _, k := range f.KeptOut {
		if k.Reason == record.ReadPrivateData {
			continue
		}
		advice := ""
		if f.oversized(k.Size) || k.OverTotal {
			if _, err := os.Stat(f.lab.Path(record.LFSPath)); err == nil {
				continue // it is about to be uploaded
			}
			advice = "; git claimset setup --lfs stores such files in Git LFS"
		}
		f.warn("%q is hashed but kept out of git, because %s: only this checkout has it%s", k.Path, k.Reason, advice)
	}
}
