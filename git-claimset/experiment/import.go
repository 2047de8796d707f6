package experiment

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/collect"
	"claimset/git-claimset/internal/sweep"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
	"claimset/git-claimset/runner"
)

// Import returns a job that records the files of ResultsFrom as they are now.
// They are read at once, so that one which gives no results leaves no run.
func (x *Experiment) Import(parameters canon.Object) (runner.Job, error) {
	in, err := collect.ReadFiles(x.options.ResultsFrom, x.reading())
	if err != nil {
		return runner.Job{}, err
	}
	return x.importJob(in, parameters), nil
}

// A Preview is what an import would record.
type Preview struct {
	Results []event.Observation
	// Messages are the lines that the import would print, with every warning.
	Messages string
}

// PreviewImport returns what an import would record. The job is for a dry run,
// which makes the remaining checks; it must not be run.
func (x *Experiment) PreviewImport(parameters canon.Object, allowSecrets bool) (runner.Job, *Preview, error) {
	in, err := collect.ReadFiles(x.options.ResultsFrom, x.reading())
	if err != nil {
		return runner.Job{}, nil, err
	}
	var messages strings.Builder
	log, preview := sweep.Log{Stderr: &messages}, new(Preview)
	for _, warning := range in.Warnings {
		log.Warn(warning)
	}
	x.compare(&in.Results, 0, log)
	// The run would read its results back from this file.
	entries, err := results.Parse(in.JSON())
	for _, e := range entries {
		if found := e.Credential(); found != "" && !allowSecrets {
			e.Problem = "it holds what looks like " + found
		}
		if e.Problem == "" {
			preview.Results = append(preview.Results, e.Observation)
		} else {
			log.Warn(fmt.Sprintf("entry %d gives no result: %s", e.Index, e.Problem))
		}
	}
	preview.Messages = messages.String()
	return x.importJob(in, parameters), preview, err
}

func (x *Experiment) importJob(in *collect.Import, parameters canon.Object) runner.Job {
	files := x.options.ResultsFrom
	job := runner.Job{Exploratory: true, Command: append([]string{"git", "claimset", "import"}, files...), Parameters: slices.Clone(parameters)}
	job.Parameters.Set(event.ParamImported, "true")
	job.Parameters.Set(ParamOptions, canon.Marshal(x.options))
	job.Prepare = func(_ *record.Record, run *event.Run) ([]runner.Input, error) {
		run.Code = event.Code{} // today's code did not make these numbers
		return nil, nil
	}
	job.Work = func(s *runner.Session) runner.Ending {
		log := sweep.Log{Stderr: s.Stderr}
		collect.WarnInFull(log, in.Warnings)
		x.compare(&in.Results, 0, log)
		if err := in.SaveCopies(s.Dir); err != nil {
			return s.Fail(err)
		}
		if err := lab.Replace(s.ResultsPath(), in.JSON()); err != nil {
			return s.Fail(err)
		}
		return runner.Exited(0)
	}
	return job
}

// Unrecorded names the result files in the usual folders of a project whose
// content no run holds, newest first. It leaves out the folders that skip accepts.
func Unrecorded(project fs.FS, r *record.Record, skip func(dir string) bool) []string {
	return collect.Unrecorded(project, r, skip)
}
