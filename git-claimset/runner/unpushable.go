package runner

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
)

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
