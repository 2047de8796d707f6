package concern

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/compare"
	"claimset/git-claimset/record"
)

// sameComputation reports whether two runs of one command had the same code and data.
func (f *finder) sameComputation(a, b *run) bool {
	return !a.body.Imported() && !b.body.Imported() && !a.body.IsCounter() && !otherData(a, b) && a.patch() == b.patch() && f.sameCommit(a.body.Code, b.body.Code)
}

// otherData reports whether a file that both runs declare has changed. A file that
// only one declares proves nothing, since the same command reads the same files.
func otherData(a, b *run) bool {
	return slices.ContainsFunc(a.body.Data, func(x event.File) bool {
		return slices.ContainsFunc(b.body.Data, func(y event.File) bool { return x.Path == y.Path && x.Hash != y.Hash })
	})
}

// sameCommit reports whether two commits differ in nothing but documentation. Commits
// that cannot be compared count as different.
func (f *finder) sameCommit(a, b event.Code) bool {
	if a.CodeVersion == b.CodeVersion || f.Code == nil {
		return a.CodeVersion == b.CodeVersion
	}
	pair := [2]string{a.CodeVersion, b.CodeVersion}
	if _, known := f.codeChanges[pair]; !known {
		files, err := f.Code.ChangedFiles(pair[0], pair[1])
		f.codeChanges[pair] = err != nil || slices.ContainsFunc(files, f.mayBeCode)
	}
	return !f.codeChanges[pair]
}

// mayBeCode reports whether a change to a file can change what a run computes. A document
// can, if a test's command names it, as it might a prompt.
func (f *finder) mayBeCode(file string) bool {
	return (!isDocument(file) || f.named[path.Base(file)]) && !record.Under(file, f.Code.RecordFolder())
}

// isDocument reports whether a file's name is that of documentation.
func isDocument(file string) bool {
	name := strings.ToLower(path.Base(file))
	return slices.Contains([]string{".md", ".rst", ".tex", ".bib", ".gitignore"}, path.Ext(name)) ||
		slices.Contains([]string{"readme", "license", "licence", "changelog"}, strings.TrimSuffix(name, ".txt"))
}

// withoutNumbers returns a run's command and sweep with their digits removed.
func withoutNumbers(r *run) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsDigit(c) || c == ',' || c == '.' || c == '-' {
			return -1
		}
		return c
	}, r.commandKey)
}

// onlyNumbersDiffer reports whether the commands of two runs differ, and only in
// numbers, as they do when one is given another seed.
func onlyNumbersDiffer(a, b *run) bool {
	return a.commandKey != b.commandKey && withoutNumbers(a) == withoutNumbers(b)
}

// isMeasured reports whether a result comes from the command, and not from a comparison.
func isMeasured(c decision.Candidate) bool {
	return !compare.IsDerived(c.Name()) && !compare.DescribesArm(c.Name())
}

// measuredAlike reports whether b has each measured result of a, with the same value.
func measuredAlike(a, b *run) bool {
	values := map[string]canon.Value{}
	for _, c := range b.results() {
		values[c.Subject()] = c.Value
	}
	return !slices.ContainsFunc(a.results(), func(c decision.Candidate) bool { return isMeasured(c) && values[c.Subject()] != c.Value })
}

// sameSeeds reports whether two runs declare the same seeds.
func sameSeeds(a, b *run) bool { return slices.Equal(a.body.Seeds, b.body.Seeds) }

// shareASeed reports whether two runs declare a seed in common.
func shareASeed(a, b *run) bool {
	return slices.ContainsFunc(a.body.Seeds, func(seed canon.Value) bool { return slices.Contains(b.body.Seeds, seed) })
}

// sameInputs reports whether two runs of one command had the same seeds and data.
func sameInputs(a, b *run) bool { return !otherData(a, b) && sameSeeds(a, b) }

// otherInputs reports whether two runs were evidently given different seeds or data.
func otherInputs(a, b *run) bool {
	switch {
	case a.body.Imported() || b.body.Imported():
		return false
	case a.commandKey == b.commandKey:
		return otherData(a, b)
	}
	return onlyNumbersDiffer(a, b) || !sameSeeds(a, b) || !slices.Equal(a.options.Each, b.options.Each) ||
		len(a.body.Data) > 0 && len(b.body.Data) > 0 && !record.SharesFile(a.body.Data, b.body.Data)
}
