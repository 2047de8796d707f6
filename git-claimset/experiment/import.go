package experiment

import (
	"io/fs"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/collect"
	"claimset/git-claimset/internal/sweep"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/runner"
)

// Import returns a job that records the files of ResultsFrom as they are now.
// They are read at once, so that one which gives no results leaves no run.
func (x *Experiment) Import(parameters canon.Object) (runner.Job, error) {
	files := x.options.ResultsFrom
	in, err := collect.ReadFiles(files, x.reading())
	if err != nil {
		return runner.Job{}, err
	}
	job := runner.Job{Exploratory: true, Command: append([]string{"git", "claimset", "import"}, files...), Parameters: slices.Clone(parameters)}
	job.Parameters.Set(event.ParamImported, "true")
	job.Parameters.Set(ParamOptions, canon.Marshal(x.options))
	job.Prepare = func(_ *record.Record, run *event.Run) ([]runner.Input, error) {
		run.Code = event.Code{} // today's code did not make these numbers
		return nil, nil
	}
	job.Work = func(s *runner.Session) runner.Ending {
		log := sweep.Log{Stderr: s.Stderr}
		log.Warn(in.Warnings...)
		x.compare(&in.Results, 0, log)
		if err := in.SaveCopies(s.Dir); err != nil {
			return s.Fail(err)
		}
		if err := lab.Replace(s.ResultsPath(), in.JSON()); err != nil {
			return s.Fail(err)
		}
		return runner.Exited(0)
	}
	return job, nil
}

// Unrecorded names the result files in the usual folders of a project whose
// content no run holds, newest first. It leaves out the folders that skip accepts.
func Unrecorded(project fs.FS, r *record.Record, skip func(dir string) bool) []string {
	return collect.Unrecorded(project, r, skip)
}
