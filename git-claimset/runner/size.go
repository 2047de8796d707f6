package runner

import (
	"claimset/git-claimset/lab"
	"claimset/git-claimset/results"
)

const (
	// manyResults is the number of result events from which one run gets a warning.
	manyResults = 1000
	// largeText is the size from which a text that git must store uncompressed gets one.
	largeText = 10 << 20
)

// warnOfManyResults tells the user how to keep the log small. Every later command
// reads all of it, and nothing can be taken out.
func warnOfManyResults(l *lab.Lab, n int) {
	if n >= manyResults {
		l.Say(lab.Warning, "this run adds %d result events to the log for good, and a long log slows every command\n"+
			"if they are a curve, use --series FILE --x step, which records only the last values\n"+
			"if they are a large table, write it to $CLAIMSET_RUN_DIR or keep it with --output, and record a summary\n"+
			"a study that is set up with --spec-version 0.23 keeps results as rows of a file", n)
	}
}

// warnOfLargeTexts names the outputs that a later version of the format would compress.
func (f *freezer) warnOfLargeTexts() {
	for _, output := range f.Run.Outputs {
		if size := f.sizes[output.Hash]; size >= largeText && !f.oversized(size) && results.Compressible(output.Path, size) {
			f.warn("%q takes %d MB in every checkout; compress it, or set up studies with --spec-version 0.23, which does", output.Path, size>>20)
		}
	}
}
