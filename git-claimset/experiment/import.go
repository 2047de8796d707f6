package experiment

import (
	"fmt"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/datafile"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/runner"
)

// Import returns a job that records the files of ResultsFrom as they are now.
// They are read at once, so that one which gives no results leaves no run.
func (x *Experiment) Import(parameters canon.Object) (runner.Job, error) {
	var g gathered
	var remarks []string
	files := x.options.ResultsFrom
	contents := make([][]byte, len(files))
	for i, file := range files {
		var numbers *datafile.Numbers
		var err error
		if contents[i], err = datafile.Load(file); err == nil {
			numbers, err = datafile.Read(file, contents[i], datafile.Options{Labels: x.labels()})
		}
		if err != nil {
			return runner.Job{}, fmt.Errorf("%q gives no results: %w", file, err)
		}
		remarks = append(remarks, g.take(file, numbers, nil)...)
	}
	if unseen := g.unseen(x.labels()); len(unseen) > 0 {
		return runner.Job{}, fmt.Errorf("no file has a column called %q", unseen[0])
	}
	remarks = append(remarks, g.twins()...)
	comparison := g.compare(x.contrasts, 0)

	job := runner.Job{Exploratory: true, Command: append([]string{"git", "claimset", "import"}, files...), Parameters: slices.Clone(parameters)}
	job.Parameters.Set(event.ParamImported, "true")
	job.Parameters.Set(ParamOptions, canon.Marshal(x.options))
	job.Prepare = func(_ *record.Record, run *event.Run) ([]runner.Input, error) {
		run.Code = event.Code{} // today's code did not make these numbers
		return nil, nil
	}
	job.Work = func(s *runner.Session) runner.Ending {
		for i, file := range files {
			if err := keep(s.Dir, file, contents[i]); err != nil {
				return s.Fail(err)
			}
		}
		if err := lab.Replace(s.ResultsPath(), g.file()); err != nil {
			return s.Fail(err)
		}
		warn(s, remarks...)
		show(s, comparison)
		return runner.Exited(0)
	}
	return job, nil
}
