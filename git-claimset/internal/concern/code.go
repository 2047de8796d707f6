package concern

import (
	"path"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
)

// codeDiffers looks for signs that a deciding run's recorded code and settings are
// not what ran, or not what was planned.
func (f *finder) codeDiffers(t *test) {
	for _, r := range t.runs {
		if r.body.IsCounter() || r.body.Imported() || r == f.draft { // the runner warns of a draft's code
			continue
		}
		for _, warning := range record.SettingWarnings(t.Plan, r.body) {
			f.add(t, Serious, CodeDiffers, ids(r.ID), "in %s, %s", r.ID, warning)
		}
		f.runFacts(t, r)
		if commits, ok := f.Code.(Commits); ok && commits.Missing(r.body.CodeVersion) {
			f.add(t, Note, Unchecked, ids(r.ID), "the commit %.8s that %s ran is not in this repository, so its code cannot be read or run again", r.body.CodeVersion, r.ID)
		}
	}
}

// runFacts reports what the tool noticed about a run, or else what its commit shows.
func (f *finder) runFacts(t *test, r *run) {
	facts, before := r.body.Facts(), len(f.found)
	if len(facts.Untracked) == 0 {
		facts.Untracked = f.missingScripts(r.body)
	}
	var documents []string
	if onlyDocuments(r, facts.CodeChanged) {
		documents, facts.CodeChanged = facts.CodeChanged, nil
	}
	ran := "may have run"
	if slices.ContainsFunc(facts.Untracked, r.names) {
		ran = "ran"
	}
	for _, fact := range []struct {
		files  []string
		level  Level
		code   Code
		format string
	}{
		{facts.CodeChanged, Serious, CodeDiffers, "while %s ran, %s was edited, so its commit is not the code that ran"},
		{facts.Untracked, Serious, CodeDiffers, "%s " + ran + " %s, which is not in its commit as it was then, so nothing shows that this code was fixed before the test"},
		{facts.Overridden, Serious, CodeDiffers, "the command of %s overrides the setting %s"},
		{facts.Rewritten, Note, CodeDiffers, "while %s ran, %s was written to, although it had its original content whenever the tool looked"},
		{facts.DataChanged, Serious, DataDiffers, "while %s ran, its data %s changed"},
		{facts.Preexisting, Serious, ForeignResults, "the results of %s are an exact copy of %s, which existed before it started"},
	} {
		if len(fact.files) > 0 {
			f.add(t, fact.level, fact.code, ids(r.ID), fact.format, r.ID, some(fact.files, itself))
		}
	}
	if !slices.ContainsFunc(f.found[before:], func(c *Concern) bool { return c.Level == Serious }) {
		f.codeChanged(t, r)
	}
	if len(documents) > 0 {
		f.add(t, Note, CodeDiffers, ids(r.ID), "while %s ran, %s was edited, which is taken to be documentation", r.ID, some(documents, itself))
	}
}

// onlyDocuments reports whether the files that changed during a run are all documentation
// that its command does not name.
func onlyDocuments(r *run, changed []string) bool {
	const cutShortAt = 100 // a run lists no more, so code may have changed as well
	return len(changed) < cutShortAt && !slices.ContainsFunc(changed, func(file string) bool { return !isDocument(file) || r.names(file) })
}

// names reports whether the run's command has a word that may be this file.
func (r *run) names(file string) bool {
	return slices.ContainsFunc(namedPaths(r.body), func(word string) bool { return path.Base(word) == path.Base(file) })
}

// codeChanged notes a difference between the code of the plan and that of a run.
func (f *finder) codeChanged(t *test, r *run) {
	switch {
	case !f.Record.Features.DecisionRules:
	case r.patch() != "" && f.Logs != nil && f.Logs.KeepsOut(record.RunDir(r.ID)+"/"+r.body.Stored(event.PatchFile).Path):
		f.add(t, Serious, CodeDiffers, ids(r.ID), "%s ran with uncommitted changes, and its %s is kept out of git, so a reader cannot see them", r.ID, event.PatchFile)
	case r.patch() != "":
		f.add(t, Note, CodeDiffers, ids(r.ID), "%s ran with uncommitted changes, which are kept in its %s", r.ID, event.PatchFile)
	case r.body.IsDirty():
		f.add(t, Note, CodeDiffers, ids(r.ID), "%s ran in a checkout with uncommitted files, which the record does not keep", r.ID)
	case !f.sameCommit(t.Plan.Code, r.body.Code):
		f.add(t, Note, CodeDiffers, ids(r.ID), "the plan was written at commit %.8s, and %s ran commit %.8s", t.Plan.CodeVersion, r.ID, r.body.CodeVersion)
	}
}

var scriptExtensions = []string{".sh", ".bash", ".py", ".r", ".jl", ".m", ".js", ".rb", ".pl", ".do", ".ipynb"}

func isScript(file string) bool {
	return slices.Contains(scriptExtensions, strings.ToLower(path.Ext(file)))
}

// missingScripts returns the scripts of the project that a command names and that
// its commit lacks.
func (f *finder) missingScripts(r *event.Run) (missing []string) {
	commits, ok := f.Code.(Commits)
	if !ok {
		return nil
	}
	for _, word := range r.Command {
		file := path.Join(r.Directory(), word)
		if isScript(word) && !strings.ContainsAny(word, " ={$") && !path.IsAbs(word) && !strings.HasPrefix(file, "../") && commits.Lacks(r.CodeVersion, file) {
			missing = append(missing, file)
		}
	}
	return missing
}

// foreignResults looks for deciding runs whose numbers were made by something else.
func (f *finder) foreignResults(t *test) {
	for _, r := range t.runs {
		if r.body.Imported() {
			f.add(t, Serious, ForeignResults, ids(r.ID), "%s imported results that were made earlier, so nothing shows that the plan came before them", r.ID).
				try("run the test itself with git claimset run --plan %s", t.ID())
		} else if other := f.sameFileAs(t, r); other != nil {
			f.add(t, Serious, ForeignResults, ids(r.ID, other.localID()), "%s and %s ran at the same time, took their results from the same file, and have the same numbers", r.ID, other)
		} else if file := copiedResults(r.body); file != "" && len(r.body.Facts().Preexisting) == 0 {
			f.add(t, Serious, ForeignResults, ids(r.ID), "the results of %s are an exact copy of %s, which existed before it started", r.ID, file)
		} else if files := r.body.Facts().OldRows; len(files) > 0 {
			// Only a note, since the command may have written the same rows again.
			f.add(t, Note, ForeignResults, ids(r.ID), "the results of %s include rows that %s had before the command, which may be left from earlier work", r.ID, some(files, itself))
		}
	}
}

// sameFileAs returns a run that overlapped r, and read the same numbers from the same
// --results-from file.
func (f *finder) sameFileAs(t *test, r *run) *run {
	files, own := r.options.ResultsFrom, r.body.Stored(results.FileName)
	deciding := t.decidingResults()
	if len(files) == 0 || own == nil || len(deciding) == 0 {
		return nil
	}
	for _, other := range f.seenIn(deciding[0]) {
		a, b := r.body, other.body
		overlaps := a.StartedAt < b.EndedAt && b.StartedAt < a.EndedAt || a.StartedAt < b.StartedAt && b.StartedAt < a.EndedAt
		if other != r && overlaps && hasHash(b.Outputs, own.Hash) && slices.Equal(files, other.options.ResultsFrom) {
			return other
		}
	}
	return nil
}

// copiedResults returns an input of the run that is identical to its results, or "".
func copiedResults(r *event.Run) string {
	for _, file := range r.Data {
		if own := r.Stored(results.FileName); own != nil && own.Hash == file.Hash {
			return file.Path
		}
	}
	return ""
}
