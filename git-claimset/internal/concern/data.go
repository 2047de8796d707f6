package concern

import (
	"path"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// plannedFiles returns the files that a plan fixed by their hashes.
func plannedFiles(plan *event.Plan) []event.File {
	files := slices.Clone(plan.Holdout)
	for _, d := range plan.Data {
		if d.Hash != "" && !hasHash(files, d.Hash) {
			files = append(files, event.File{Path: d.Description, Hash: d.Hash})
		}
	}
	return files
}

// declaredFiles returns the data of the deciding runs.
func (t *test) declaredFiles() (files []event.File) {
	for _, r := range t.runs {
		files = append(files, r.body.Data...)
	}
	return files
}

// data returns the files of the plan and of its runs, without files of settings.
func (t *test) data() []event.File {
	return slices.DeleteFunc(append(plannedFiles(t.Plan), t.declaredFiles()...), func(file event.File) bool {
		return t.Plan.Decision != nil && t.Plan.Decision.Parameters.Get(file.Path) != ""
	})
}

func hasHash(files []event.File, hash canon.Hash) bool {
	return slices.ContainsFunc(files, func(file event.File) bool { return file.Hash == hash })
}

// samePath reports whether two paths may name one file. A plan keeps a path as it
// was typed, and a run makes it relative to the top of the project.
func samePath(a, b string) bool {
	a, b = "/"+path.Clean(a), "/"+path.Clean(b)
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

// dataDiffers compares the data of the deciding runs with the plan's.
func (f *finder) dataDiffers(t *test) {
	planned := plannedFiles(t.Plan)
	if len(planned) == 0 || len(t.runs) == 0 || t.runs[0].body.IsCounter() || t.lostRun() != nil {
		return
	}
	for _, want := range planned {
		f.checkFile(t, want, planned)
	}
	for _, r := range t.runs {
		f.checkCommandData(t, r, planned)
	}
}

func (f *finder) checkFile(t *test, want event.File, planned []event.File) {
	for _, r := range t.runs {
		for _, got := range r.body.Data {
			if samePath(got.Path, want.Path) && !hasHash(planned, got.Hash) && (got.Path == want.Path || !hasHash(r.body.Data, want.Hash)) {
				f.add(t, Serious, DataDiffers, ids(r.ID), "%s read another %s than the plan fixed: its hash is %s, not %s",
					r.ID, want.Path, canon.Short(got.Hash), canon.Short(want.Hash))
				return
			}
		}
	}
	if t.Decided() && !hasHash(t.declaredFiles(), want.Hash) {
		f.add(t, Serious, DataDiffers, event.IDs(t.Runs), "the plan fixed %s, and no deciding run declares that it read that file", want.Path)
	}
}

// checkCommandData looks for a command that was given another file in place of the
// plan's. Declaring a file shows only that it was there, not that it was read.
func (f *finder) checkCommandData(t *test, r *run, planned []event.File) {
	named := namedPaths(r.body)
	isPlanned := func(word string) bool {
		return slices.ContainsFunc(planned, func(file event.File) bool { return samePath(word, file.Path) }) ||
			slices.ContainsFunc(r.body.Data, func(file event.File) bool { return samePath(word, file.Path) && hasHash(planned, file.Hash) })
	}
	for _, word := range named {
		sameKind := func(file event.File) bool { return path.Ext(word) != "" && path.Ext(word) == path.Ext(file.Path) }
		if isPlanned(word) || !slices.ContainsFunc(planned, sameKind) {
			continue
		}
		// A file that is not declared may be an output.
		read := slices.ContainsFunc(r.body.Data, func(file event.File) bool { return samePath(word, file.Path) })
		if instead := !slices.ContainsFunc(named, isPlanned); instead || read {
			f.add(t, seriousIf(read && instead), DataDiffers, ids(r.ID), "the command of %s names %s, which the plan does not list among its data (%s)",
				r.ID, word, some(planned, func(file event.File) string { return file.Path })).
				try("give the command the plan's data, or write the plan again with --supersedes %s --data %s", t.ID(), event.ShellWords(word))
			return
		}
	}
}

// namedPaths returns the words of a command that may be paths, including those in
// --flag=PATH and in a script that is given to a shell as text.
func namedPaths(r *event.Run) []string {
	return strings.FieldsFunc(strings.Join(r.Command, " "), func(c rune) bool { return strings.ContainsRune(" \t\n=;<>|&'\"()", c) })
}

// dataSeen names the earlier runs that read the test's data.
func (f *finder) dataSeen(t *test, except *run) {
	var readers []*run
	var events []event.ID
	var files []string
	seen := map[*run]bool{except: true}
	for _, file := range t.data() {
		for _, r := range f.byData[file.Hash] {
			if seen[r] || f.testOfRun[r] == t || !t.follows(r) {
				continue
			}
			seen[r], readers, events = true, append(readers, r), append(events, r.localID())
			if !slices.Contains(files, file.Path) {
				files = append(files, file.Path)
			}
		}
	}
	if len(readers) == 0 {
		return
	}
	excuse := "the plan does not say what is new in its data"
	if t.Plan.NewData != "" {
		excuse = "the plan says of its data: " + quote(t.Plan.NewData)
	}
	f.add(t, Note, DataSeen, events, "%s had been read before the test, by %s; %s", some(files, itself),
		some(readers, func(r *run) string { return r.String() + " (" + string(r.By) + " at " + string(r.At) + ")" }), excuse)
}
