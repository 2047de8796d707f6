// Package provenance makes a run's record say what really ran, on which data.
//
// Before the run it finds the files that the command names, and compares the data
// with the plan's. During and after the run it looks for changes to them. What it
// finds goes into the run's data, its dirty flag and its facts (event.RunFacts).
package provenance

import (
	"os"
	"path/filepath"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/runner"
	"claimset/refs"
)

// A Watch is the state of a run's code and data when it began. It is saved as JSON
// with a resumable run. It names files as the record does.
type Watch struct {
	// Dir is the absolute path of the folder that the run starts in, and Top that
	// of the checkout, or Dir outside git.
	Dir, Top string
	Commit   string
	// Contents identifies the content of each file of the code that differed from
	// Commit, and of each script that the command names.
	Contents map[string]string
	// Stamps show any write to a script or data file that the run uses.
	Stamps map[string]string
	Data   []event.File
	// Guessed are the files of Data that the command names and nobody declared. One
	// that changes was an output.
	Guessed []string
	// Before maps the hash of each file that the command could pass off as its
	// results to that file's path.
	Before map[canon.Hash]string
	// ResultFiles are the job's.
	ResultFiles []string
	// Copied is set if the run uses a copy of the code, so that later edits to the
	// checkout do not matter.
	Copied bool

	place    *refs.Place
	shares   bool     // the code is pushed with the record
	reported []string // the changes to the code that the run already has
	warned   bool     // of a failure to inspect the code
}

// Options describe a job beyond its own fields.
type Options struct {
	// Commands are those of the job's cells.
	Commands [][]string
	// Dirty lists the files that differ from the job's commit.
	Dirty []string
	// SharesCode allows untracked scripts to be kept in the record.
	SharesCode bool
	// OnCluster says that the job will call CopyCode, and run from the copy.
	OnCluster bool
}

// Begin completes a job whose code is set, and returns the watch to keep over it.
func Begin(place *refs.Place, view *record.Record, job *runner.Job, o Options) (*Watch, error) {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	w := &Watch{
		Dir: dir, Top: dir, Commit: job.Code.CodeVersion, ResultFiles: job.ResultFiles, Copied: o.OnCluster,
		Contents: map[string]string{}, Stamps: map[string]string{}, Before: map[canon.Hash]string{},
		place: place, shares: o.SharesCode,
	}
	if place.Code != nil && place.Code.Top != "" {
		if w.Top, err = filepath.EvalSymlinks(place.Code.Top); err != nil {
			return nil, err
		}
	}
	scripts, others := w.namedFiles(o.Commands, job.Data)
	run := event.Run{Parameters: job.Parameters}
	facts := event.RunFacts{Overridden: overrideSettings(&run.Parameters, job.Command)}
	for _, setting := range facts.Overridden {
		place.Say(lab.Warning, "the command overrides %s, which is recorded with the command's value %s", setting, run.Parameters.Get(setting))
	}
	if facts.Untracked, err = w.beginCode(job, scripts, o.Dirty); err != nil {
		return nil, err
	}
	run.SetFacts(facts)
	job.Parameters = run.Parameters
	if err := w.beginData(view, job, others); err != nil {
		return nil, err
	}
	job.Inspect = w.Inspect
	return w, nil
}

// Resume makes a watch that was read from JSON usable.
func (w *Watch) Resume(place *refs.Place) { w.place = place }

// Inspect is the job's Inspect function.
func (w *Watch) Inspect(s *runner.Session, final bool) {
	if !w.Copied {
		w.inspectCode(s)
	}
	if !final || s.Paused() {
		return
	}
	if w.Copied {
		w.inspectCopy(s)
	}
	w.inspectData(s)
	w.inspectStamps(s)
	w.inspectResults(s)
}

// Changed returns the files of the code and the data that are not as they were.
func (w *Watch) Changed() (changed []string, err error) {
	if !w.Copied {
		changed, err = w.changedCode()
	}
	for _, file := range w.changedData() {
		if !slices.Contains(w.Guessed, file) {
			changed = append(changed, file)
		}
	}
	return changed, err
}

// inspectStamps notes the files that were written to and then restored.
func (w *Watch) inspectStamps(s *runner.Session) {
	var rewritten []string
	for file, stamp := range w.Stamps {
		if _, isCode := w.Contents[file]; (!isCode || !w.Copied) && lab.FileStamp(w.abs(file)) != stamp {
			rewritten = append(rewritten, file)
		}
	}
	if len(rewritten) == 0 {
		return
	}
	s.Amend(func(_ *event.Run, facts *event.RunFacts) {
		known := slices.Concat(facts.CodeChanged, facts.DataChanged)
		addNew(&facts.Rewritten, slices.DeleteFunc(rewritten, func(file string) bool { return slices.Contains(known, file) }))
	})
}

// maxListed bounds each list of files in a run's facts.
const maxListed = 100

// addNew adds to a sorted list the files that it lacks, and returns those.
func addNew(list *[]string, files []string) (added []string) {
	for _, file := range slices.Sorted(slices.Values(files)) {
		if i, found := slices.BinarySearch(*list, file); !found && len(*list) < maxListed {
			*list, added = slices.Insert(*list, i, file), append(added, file)
		}
	}
	return added
}

// abs returns the path on disk of a file as the record names it.
func (w *Watch) abs(file string) string {
	if file = filepath.FromSlash(file); filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(w.Top, file)
}

// recorded returns the record's name for a path from the run's folder.
func (w *Watch) recorded(path string) string {
	abs := path
	if !filepath.IsAbs(path) {
		abs = filepath.Join(w.Dir, path)
	}
	if rel, err := filepath.Rel(w.Top, abs); err == nil && (filepath.IsLocal(rel) || !filepath.IsAbs(path)) {
		return filepath.ToSlash(rel)
	}
	return filepath.ToSlash(abs)
}

func (w *Watch) isResultFile(file string) bool { return slices.Contains(w.ResultFiles, w.abs(file)) }
