package concern

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/record"
)

// commandKey is shared by runs that start the same processes. Seeds and parameters
// are left out: they reach a command only through its words, or through a sweep.
func commandKey(r *event.Run) string {
	return strings.Join(append([]string{processKey(r, r.Command)}, optionsOf(r).Each...), "\x00")
}

// processKey identifies a command in the folder of a run.
func processKey(r *event.Run, command []string) string {
	words := []string{r.Directory()}
	for _, word := range command {
		words = append(words, strings.TrimPrefix(word, "./"))
	}
	return strings.Join(words, "\x00")
}

// optionsOf returns the options of a run. Another tool may use the parameter that
// holds them for something else, and the run then has none.
func optionsOf(r *event.Run) experiment.Options {
	if options, err := experiment.OptionsOf(r); err == nil {
		return options
	}
	return experiment.Options{}
}

func patchOf(r *event.Run) canon.Hash {
	if patch := r.Stored(event.PatchFile); patch != nil {
		return patch.Hash
	}
	return ""
}

// sameComputation reports whether two runs of one command had the same code and data.
func (f *finder) sameComputation(a, b *event.Run) bool {
	return !a.Imported() && !b.Imported() && !a.IsCounter() && !otherData(a, b) && patchOf(a) == patchOf(b) && f.sameCommit(a.Code, b.Code)
}

// otherData reports whether a file that both runs declare has changed. A file that
// only one declares proves nothing, since the same command reads the same files.
func otherData(a, b *event.Run) bool {
	return slices.ContainsFunc(a.Data, func(x event.File) bool {
		return slices.ContainsFunc(b.Data, func(y event.File) bool { return x.Path == y.Path && x.Hash != y.Hash })
	})
}

// sameCommit reports whether two commits differ in nothing but documentation. Commits
// that cannot be compared count as different.
func (f *finder) sameCommit(a, b event.Code) bool {
	if a.CodeVersion == b.CodeVersion || f.Code == nil {
		return a.CodeVersion == b.CodeVersion
	}
	pair := [2]string{a.CodeVersion, b.CodeVersion}
	if _, known := f.changes[pair]; !known {
		files, err := f.Code.ChangedFiles(pair[0], pair[1])
		f.changes[pair] = err != nil || slices.ContainsFunc(files, f.mayBeCode)
	}
	return !f.changes[pair]
}

// mayBeCode reports whether a change to a file can change what a run computes.
func (f *finder) mayBeCode(file string) bool {
	name := strings.ToLower(path.Base(file))
	stem, _, _ := strings.Cut(name, ".")
	return !slices.Contains([]string{".md", ".rst", ".tex", ".bib", ".gitignore"}, path.Ext(name)) &&
		!slices.Contains([]string{"readme", "license", "licence", "changelog"}, stem) &&
		!record.Under(file, f.Code.RecordFolder())
}

// withoutNumbers returns a run's command and sweep with their digits removed.
func withoutNumbers(r *event.Run) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsDigit(c) || c == ',' || c == '.' || c == '-' {
			return -1
		}
		return c
	}, commandKey(r))
}

// onlyNumbersDiffer reports whether the commands of two runs differ, and only in
// numbers, as they do when one is given another seed.
func onlyNumbersDiffer(a, b *event.Run) bool {
	return commandKey(a) != commandKey(b) && withoutNumbers(a) == withoutNumbers(b)
}

// otherInputs reports whether two runs were evidently given different seeds or data.
func otherInputs(a, b *event.Run) bool {
	switch {
	case a.Imported() || b.Imported():
		return false
	case commandKey(a) == commandKey(b):
		return otherData(a, b)
	}
	return onlyNumbersDiffer(a, b) || !slices.Equal(a.Seeds, b.Seeds) || !slices.Equal(optionsOf(a).Each, optionsOf(b).Each) ||
		len(a.Data) > 0 && len(b.Data) > 0 && !record.SharesFile(a.Data, b.Data)
}
