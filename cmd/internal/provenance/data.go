package provenance

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
	"claimset/git-claimset/runner"
)

// IsTest reports whether a job would be a confirmatory run.
func IsTest(view *record.Record, job *runner.Job) bool {
	plan := record.Body[event.Plan](view, job.Plan)
	return plan != nil && plan.Planned() && !job.Exploratory
}

// beginData adds to a job's data what it reads without having declared it. Named
// are the files, other than scripts, that its command names.
func (w *Watch) beginData(view *record.Record, job *runner.Job, named []string) error {
	isTest := IsTest(view, job)
	for _, planned := range plannedData(record.Body[event.Plan](view, job.Plan)) {
		// A pilot's data is its own, but one that names the plan's has seen it.
		if isTest || slices.Contains(named, path.Clean(planned.Path)) {
			if err := w.addPlanned(job, planned, isTest); err != nil {
				return err
			}
		}
	}
	if isTest {
		if err := w.addNamed(view, job, named); err != nil {
			return err
		}
	}
	w.Data = job.Data
	for _, file := range w.Data {
		if info, err := os.Stat(w.abs(file.Path)); err == nil && !info.IsDir() && !slices.Contains(w.Guessed, file.Path) {
			w.Stamps[file.Path] = lab.FileStamp(w.abs(file.Path))
		}
	}
	return nil
}

// plannedData returns the files and folders that a plan, which may be nil, has hashed.
func plannedData(plan *event.Plan) (files []event.File) {
	if plan == nil {
		return nil
	}
	for _, data := range plan.Data {
		if data.Hash != "" {
			files = append(files, event.File{Path: data.Description, Hash: data.Hash})
		}
	}
	for _, file := range plan.Holdout {
		if !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// addPlanned adds one of the plan's files to the job's data, with the hash that it
// has now. If that is another, the job departs from its plan.
func (w *Watch) addPlanned(job *runner.Job, planned event.File, isTest bool) error {
	// A plan names a file as it was typed, from the top of the checkout or from a subfolder.
	file := w.recorded(planned.Path)
	if !exists(w.abs(file)) {
		file = w.recorded(w.abs(planned.Path))
	}
	i := slices.IndexFunc(job.Data, func(d event.File) bool { return w.abs(d.Path) == w.abs(file) })
	if i < 0 {
		hash, err := w.place.HashData(w.abs(file), !isTest)
		switch missing := errors.Is(err, fs.ErrNotExist); {
		case missing && record.SharesFile(job.Data, []event.File{planned}):
			return nil // it is declared under another name
		case missing:
			job.Departures = append(job.Departures, fmt.Sprintf("its data %q is not here, and no --data has that content", planned.Path))
			return nil
		case err != nil:
			return fmt.Errorf("the plan's data: %w", err)
		}
		i, job.Data = len(job.Data), append(job.Data, event.File{Path: file, Hash: hash})
	}
	if now := job.Data[i].Hash; now != planned.Hash {
		job.Departures = append(job.Departures, fmt.Sprintf("%q is not the data that the plan hashed%s", planned.Path, w.place.DataDifference(planned.Hash, now)))
	}
	return nil
}

// addNamed declares the files that a test's command names and its commit lacks. It
// also notes the content of every file that the command could copy as its results.
func (w *Watch) addNamed(view *record.Record, job *runner.Job, named []string) error {
	earlier := earlierResults(view)
	for _, file := range named {
		if slices.ContainsFunc(job.Data, func(d event.File) bool {
			return record.Under(filepath.ToSlash(w.abs(file)), filepath.ToSlash(w.abs(d.Path)))
		}) {
			continue
		}
		hash, err := w.place.HashData(w.abs(file), false)
		if errors.Is(err, fs.ErrPermission) {
			continue // then the command cannot read it either
		} else if err != nil {
			return err
		}
		if run := earlier[hash]; run != "" {
			job.Departures = append(job.Departures, fmt.Sprintf("the command names %q, which holds the results of %s (if that is its input, declare it with --data)", file, run))
		}
		if w.Commit == "" || !w.isCommitted(file) {
			job.Data, w.Guessed = append(job.Data, event.File{Path: file, Hash: hash}), append(w.Guessed, file)
		}
	}
	for _, file := range slices.Concat(named, w.ResultFiles) {
		// Equal numbers from a recorded run are for readers to weigh: a pilot may tie with its test.
		if hash := canon.Hash(contentOf(w.abs(file))); hash != "" && (earlier[hash] == "" || !w.isResultFile(file)) {
			w.Before[hash] = w.recorded(w.abs(file))
		}
	}
	for _, file := range job.Data {
		w.Before[file.Hash] = file.Path
	}
	delete(w.Before, canon.EmptyHash)
	return nil
}

// holdsResults reports whether an output is a file that a command reported its results in.
func holdsResults(output string) bool {
	return strings.TrimSuffix(path.Base(output), ".own") == results.FileName || strings.Contains("/"+output, "/results-from/")
}

// earlierResults returns the runs of a record by the hashes of their results files.
func earlierResults(view *record.Record) map[canon.Hash]event.ID {
	runs := map[canon.Hash]event.ID{}
	for _, e := range view.All(event.TypeRun) {
		if run := event.As[event.Run](e); run != nil {
			for _, output := range run.Outputs {
				if holdsResults(output.Path) && output.Hash != canon.EmptyHash {
					runs[output.Hash] = e.ID
				}
			}
		}
	}
	return runs
}

func (w *Watch) changedData() (changed []string) {
	for _, file := range w.Data {
		// Data that can no longer be read may have been deleted or moved, which is a change.
		if hash, err := w.place.HashData(w.abs(file.Path), true); err != nil || hash != file.Hash {
			changed = append(changed, file.Path)
		}
	}
	return changed
}

func (w *Watch) inspectData(s *runner.Session) {
	changed := w.changedData()
	if len(changed) == 0 {
		return
	}
	s.Amend(func(run *event.Run, facts *event.RunFacts) {
		isGuessed := func(file string) bool { return slices.Contains(w.Guessed, file) }
		run.Data = slices.DeleteFunc(slices.Clone(run.Data), func(d event.File) bool { return isGuessed(d.Path) && slices.Contains(changed, d.Path) })
		if added := addNew(&facts.DataChanged, slices.DeleteFunc(changed, isGuessed)); len(added) > 0 {
			s.Say(lab.Warning, "the data %s changed during the run; the record has its hash from the start, and says so", listFiles(added))
		}
	})
}

// inspectResults notes if all that a test reported already lay in files before it began.
func (w *Watch) inspectResults(s *runner.Session) {
	if len(w.Before) == 0 {
		return
	}
	var reported []string
	err := filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && holdsResults(filepath.ToSlash(strings.TrimPrefix(path, s.Dir))) {
			reported = append(reported, path)
		}
		return nil // an unreadable output is reported when the run is recorded
	})
	// Where there are others, the run's own results file is the tool's sum of them.
	if len(reported) > 1 {
		reported = slices.DeleteFunc(reported, func(path string) bool { return path == s.ResultsPath() })
	}
	var sources []string
	for _, path := range reported {
		sources = append(sources, w.Before[canon.Hash(contentOf(path))])
	}
	if err != nil || len(sources) == 0 || slices.Contains(sources, "") {
		return
	}
	s.Amend(func(_ *event.Run, facts *event.RunFacts) {
		addNew(&facts.Preexisting, sources)
		s.Say(lab.Warning, "the test's results are exactly what %s held before it started; the record says so", listFiles(facts.Preexisting))
	})
}
